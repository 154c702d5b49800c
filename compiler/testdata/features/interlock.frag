#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_KHR_shader_subgroup_basic : require
#define INVOCATION gl_SubgroupInvocationID
#include "expect.glsl"

layout(pixel_interlock_ordered) in;
layout(binding = 1) coherent buffer Counts { uint counts[]; };
layout(location = 0) flat in vec2 weights;

void main() {
	uint i = gl_SubgroupInvocationID;
	beginInvocationInterlockARB();
	uint before = counts[i];
	counts[i] = before + 1;
	endInvocationInterlockARB();
	expect(counts[i] == before + 1);
	if (weights.x > 0.5) {
		discard;
	}
	counts[64 + i] = before;
}
