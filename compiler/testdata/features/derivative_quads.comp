#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_NV_compute_shader_derivatives : require
#include "expect.glsl"

layout(local_size_x = 6, local_size_y = 4, local_size_z = 3) in;
layout(derivative_group_quadsNV) in;
layout(binding = 1) uniform sampler2D image;

void main() {
	uvec3 id = gl_LocalInvocationID;
	vec3 at = vec3(id);
	expect(dFdxFine(at) == vec3(1, 0, 0));
	expect(dFdyFine(at) == vec3(0, 1, 0));
	expect(all(lessThan(id, gl_WorkGroupSize)));
	expect(gl_LocalInvocationIndex == id.x + 6 * id.y + 24 * id.z);
	expect(texture(image, at.xy / 8) == textureGrad(image, at.xy / 8, vec2(0.125, 0), vec2(0, 0.125)));
}
