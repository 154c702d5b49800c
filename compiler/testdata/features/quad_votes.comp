#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_KHR_shader_subgroup_basic : require
#include "expect.glsl"

layout(local_size_x = 64) in;
spirv_instruction(id = 5110) bool quadAll(bool holds);
spirv_instruction(id = 5111) bool quadAny(bool holds);

void main() {
	uint lane = gl_SubgroupInvocationID;
	expect(quadAny(lane % 8 == 6) == (lane % 8 >= 4));
	expect(quadAll(lane % 8 != 1) == (lane % 8 >= 4));
	if (lane % 4 != 1) {
		expect(quadAll(lane % 8 != 1));
	}
}
