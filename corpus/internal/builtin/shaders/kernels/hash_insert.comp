#version 450
#extension GL_GOOGLE_include_directive : require
// Counts keys in an open-addressed table. Zero marks an empty slot.
#include "noise.glsl"

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) readonly buffer Keys { uint keys[]; };
layout(set = 0, binding = 1, std430) buffer Table { uint overflowed; uint slots[1024]; uint counts[1024]; };

void main() {
    uint key = keys[gl_GlobalInvocationID.x] | 0x80000000u, slot = hash(key);
    for (uint probe = 1u; probe <= 8u; probe++) {
        slot %= 1024u;
        uint found = atomicCompSwap(slots[slot], 0u, key);
        if (found == 0u || found == key) {
            atomicAdd(counts[slot], 1u);
            return;
        }
#ifdef QUADRATIC
        slot += probe;
#else
        slot++;
#endif
    }
    atomicExchange(overflowed, 1u);
}
