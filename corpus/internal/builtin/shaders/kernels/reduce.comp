#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Reduces 1024 values to one in each workgroup.

layout(local_size_x = 128) in;
layout(set = 0, binding = 0, std430) readonly buffer Source { float source[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Target { float target[]; };

#if defined(MAXIMUM)
#define COMBINE(a, b) max(a, b)
#define COMBINE_WAVE subgroupMax
#else
#define COMBINE(a, b) (a + b)
#define COMBINE_WAVE subgroupAdd
#endif

shared float partial[128];

void main() {
    uint thread = gl_LocalInvocationID.x, base = gl_WorkGroupID.x * 1024u + thread;
    float value = source[base];
#ifdef COMPENSATED
    precise float lost = 0.0;
    for (uint i = 1u; i < 8u; i++) {
        precise float term = source[base + i * 128u] - lost;
        precise float sum = value + term;
        lost = (sum - value) - term;
        value = sum;
    }
#else
    for (uint i = 1u; i < 8u; i++)
        value = COMBINE(value, source[base + i * 128u]);
#endif

#ifdef WAVE_OPS
    value = COMBINE_WAVE(value);
    if (subgroupElect())
        partial[gl_SubgroupID] = value;
    uint count = gl_NumSubgroups;
#else
    partial[thread] = value;
    uint count = 128u;
#endif
    barrier();
    for (uint stride = count / 2u; stride > 0u; stride /= 2u) {
        if (thread < stride)
            partial[thread] = COMBINE(partial[thread], partial[thread + stride]);
        barrier();
    }
    if (thread == 0u)
        target[gl_WorkGroupID.x] = partial[0];
}
