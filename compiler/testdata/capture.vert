#version 450
layout(location = 0) in dvec4 a;
layout(location = 2) in double b;
layout(location = 0, xfb_buffer = 1, xfb_stride = 48, xfb_offset = 8) out dvec4 captured;
layout(location = 2) out dmat2x3 m;

void main() {
	captured = a * b;
	m = dmat2x3(a.xyz, a.wzy);
	gl_Position = vec4(a);
}
