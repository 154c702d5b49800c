#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_NV_shader_subgroup_partitioned : require
#include "expect.glsl"

layout(local_size_x = 30) in;

void main() {
	uint lane = gl_SubgroupInvocationID;
	uvec4 part = subgroupPartitionNV(float(lane % 3));
	expect(part == uvec4(0x9249249 << lane % 3, 0, 0, 0));
	expect(subgroupPartitionedAddNV(1, part) == 10);
	expect(subgroupPartitionedInclusiveMaxNV(lane, part) == lane);
	expect(subgroupPartitionedExclusiveAddNV(1, part) == lane / 3);
}
