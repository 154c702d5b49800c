#version 450
#extension GL_GOOGLE_include_directive : require
// A filter of 4 * VECTORS taps that keeps every fourth sample. The coefficients are
// read once, and kept for all the samples that a thread produces.
#include "unroll.glsl"

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) readonly buffer Source { vec4 source[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Target { float target[]; };
layout(set = 0, binding = 2) uniform Filter { vec4 coefficients[VECTORS]; };
layout(push_constant) uniform Job { uint blocks; float gain; };

void main() {
    vec4 taps[VECTORS];
#define LOAD(i) taps[i] = coefficients[i];
    REPEAT(VECTORS, LOAD)

    for (uint block = 0u; block < min(blocks, 4u); block++) {
        uint at = (block * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64u + gl_LocalInvocationID.x;
        float sum = 0.0;
#define ACCUMULATE(i) sum += dot(taps[i], source[at + i]);
        REPEAT(VECTORS, ACCUMULATE)
#ifdef SOFT_CLIP
        sum /= 1.0 + abs(sum);
#endif
        target[at] = sum * gain;
    }
}
