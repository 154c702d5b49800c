#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
// An exclusive prefix sum within each workgroup.

layout(local_size_x = 128) in;
layout(set = 0, binding = 0, std430) buffer Values { uint values[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Totals { uint totals[]; };

shared uint waveTotals[32];

uint sumBelow(uint value) {
#if defined(SHUFFLE)
    uint sum = value;
    for (uint step = 1u; step < gl_SubgroupSize; step *= 2u) {
        uint other = subgroupShuffleUp(sum, step);
        if (gl_SubgroupInvocationID >= step)
            sum += other;
    }
    return sum - value;
#elif defined(INCLUSIVE)
    return subgroupInclusiveAdd(value) - value;
#else
    return subgroupExclusiveAdd(value);
#endif
}

void main() {
    uint base = (gl_WorkGroupID.x * 128u + gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID) * uint(ITEMS);
    uint before[ITEMS], own = 0u;
    for (int i = 0; i < ITEMS; i++) {
        before[i] = own;
        own += values[base + i];
    }
    uint offset = sumBelow(own);
    bool lastLane = gl_SubgroupInvocationID == gl_SubgroupSize - 1u;
    if (lastLane)
        waveTotals[gl_SubgroupID] = offset + own;
    barrier();
    for (uint wave = 0u; wave < gl_SubgroupID; wave++)
        offset += waveTotals[wave];
    for (int i = 0; i < ITEMS; i++)
        values[base + i] = offset + before[i];
    if (lastLane && gl_SubgroupID == gl_NumSubgroups - 1u)
        totals[gl_WorkGroupID.x] = offset + own;
}
