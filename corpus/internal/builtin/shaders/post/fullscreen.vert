#version 450
// One triangle that covers the screen.

layout(location = 0) out vec2 uv;

void main() {
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
#ifdef FLIP
    uv.y = 1.0 - uv.y;
#endif
}
