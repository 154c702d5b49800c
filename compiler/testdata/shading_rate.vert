#version 460
#extension GL_EXT_fragment_shading_rate : require

void main() {
	gl_Position = vec4(gl_VertexIndex);
	gl_PrimitiveShadingRateEXT = gl_VertexIndex & 15;
}
