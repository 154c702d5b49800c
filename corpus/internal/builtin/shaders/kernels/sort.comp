#version 450
// A bitonic sort of 2 * GROUP keys in shared memory.

#ifdef PAYLOAD
#define Item uvec2
#else
#define Item uint
#endif

layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) buffer Items { Item items[]; };

shared Item local[2 * GROUP];

void main() {
    uint thread = gl_LocalInvocationID.x, base = gl_WorkGroupID.x * 2u * GROUP;
    local[thread] = items[base + thread];
    local[thread + GROUP] = items[base + thread + GROUP];
    for (uint run = 2u; run <= 2u * GROUP; run *= 2u) {
        for (uint gap = run / 2u; gap > 0u; gap /= 2u) {
            barrier();
            uint low = 2u * thread - (thread & (gap - 1u));
            Item a = local[low], b = local[low + gap];
            if ((a.x > b.x) == ((low & run) == 0u)) {
                local[low] = b;
                local[low + gap] = a;
            }
        }
    }
    barrier();
    items[base + thread] = local[thread];
    items[base + thread + GROUP] = local[thread + GROUP];
}
