#version 450
#extension GL_GOOGLE_include_directive : require
// C = A * B for 8 by 8 threads, each with a tile of C in registers: ROWS rows of
// VECTORS vec4s, TILE vec4s in all.
#include "unroll.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, std430) readonly buffer A { float a[]; };
layout(set = 0, binding = 1, std430) readonly buffer B { vec4 b[]; };
layout(set = 0, binding = 2, std430) writeonly buffer C { vec4 c[]; };
layout(set = 0, binding = 3, std430) readonly buffer Bias { vec4 bias[]; };
layout(push_constant) uniform Shape { uint strideA, strideB; };
layout(constant_id = 0) const uint DEPTH = 16u;

#if TILE >= 32
#define VECTORS 4
#else
#define VECTORS 2
#endif
const uint ROWS = TILE / VECTORS, SLICE = 4u;

shared float sliceA[SLICE][8u * ROWS];
shared vec4 sliceB[SLICE][8 * VECTORS];

vec4 finish(vec4 sum, uint column) {
#ifdef BIAS_RELU
    sum = max(sum + bias[column], 0.0);
#endif
    return sum;
}

void main() {
    uvec2 thread = gl_LocalInvocationID.xy * uvec2(VECTORS, ROWS);
    uvec2 group = gl_WorkGroupID.xy * 8u * uvec2(VECTORS, ROWS);
    vec4 sums[TILE];
#define CLEAR(i) sums[i] = vec4(0.0);
    REPEAT(TILE, CLEAR)

    for (uint first = 0u; first < DEPTH; first += SLICE) {
        for (uint i = gl_LocalInvocationIndex; i < SLICE * 8u * ROWS; i += 64u)
            sliceA[i % SLICE][i / SLICE] = a[(group.y + i / SLICE) * strideA + first + i % SLICE];
        for (uint i = gl_LocalInvocationIndex; i < SLICE * 8u * VECTORS; i += 64u)
            sliceB[i % SLICE][i / SLICE] = b[(first + i % SLICE) * strideB + group.x + i / SLICE];
        barrier();
        for (uint k = 0u; k < SLICE; k++) {
            vec4 right[VECTORS];
#define LOAD(i) right[i] = sliceB[k][thread.x + i];
            REPEAT(VECTORS, LOAD)
#define ACCUMULATE(i) sums[i] = fma(vec4(sliceA[k][thread.y + i / VECTORS]), right[i % VECTORS], sums[i]);
            REPEAT(TILE, ACCUMULATE)
        }
        barrier();
    }

    uvec2 corner = group + thread;
    uint width = gl_NumWorkGroups.x * 8u * VECTORS;
#define STORE(i) c[(corner.y + i / VECTORS) * width + corner.x + i % VECTORS] = finish(sums[i], corner.x + i % VECTORS);
    REPEAT(TILE, STORE)
}
