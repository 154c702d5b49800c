#version 450
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
// Two levels of a depth pyramid in one dispatch.

layout(local_size_x = 64) in;
layout(set = 0, binding = 0) uniform sampler2D depthBuffer;
layout(set = 0, binding = 1, r32f) writeonly uniform image2D levels[2];

#ifdef NEAREST
#define COMBINE min
#define COMBINE_CLUSTER subgroupClusteredMin
#else
#define COMBINE max
#define COMBINE_CLUSTER subgroupClusteredMax
#endif

void main() {
    // In Morton order, four lanes in a row cover a square.
    uint lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uvec2 bits = uvec2(lane, lane >> 1);
    ivec2 pixel = ivec2(gl_WorkGroupID.xy * 8u + ((bits & 1u) | ((bits >> 1) & 2u) | ((bits >> 2) & 4u)));
    vec4 quad = textureGather(depthBuffer, vec2(pixel * 2 + 1) / vec2(textureSize(depthBuffer, 0)));
    float depth = COMBINE(COMBINE(quad.x, quad.y), COMBINE(quad.z, quad.w));
    imageStore(levels[0], pixel, vec4(depth));
#ifdef CLUSTERED
    depth = COMBINE_CLUSTER(depth, 4u);
#else
    depth = COMBINE(depth, subgroupShuffleXor(depth, 1u));
    depth = COMBINE(depth, subgroupShuffleXor(depth, 2u));
#endif
    if ((lane & 3u) == 0u)
        imageStore(levels[1], pixel >> 1, vec4(depth));
}
