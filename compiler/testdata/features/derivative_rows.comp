#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_NV_compute_shader_derivatives : require
#include "expect.glsl"

layout(local_size_x = 12) in;
layout(derivative_group_linearNV) in;

void main() {
	float x = gl_LocalInvocationID.x;
	expect(dFdx(x) == 1);
	expect(dFdy(x) == 2);
}
