#version 450
#extension GL_GOOGLE_include_directive : require
// A batch of Fourier transforms, one per thread and wholly in registers. Each has
// 2 * PAIRS points, and leaves them in bit-reversed order.
#include "unroll.glsl"

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) buffer Signals { vec2 signals[]; };

#ifdef INVERSE
const float TURN = 3.14159265, SCALE = 0.5 / float(PAIRS);
#else
const float TURN = -3.14159265, SCALE = 1.0;
#endif

#define LOW(i, span) (i / span * 2 * span + i % span)
#define ANGLE(i, span) (TURN * float(i % span) / float(span))
#define BUTTERFLY(i, span) { \
    vec2 d = x[LOW(i, span)] - x[LOW(i, span) + span]; \
    x[LOW(i, span)] += x[LOW(i, span) + span]; \
    x[LOW(i, span) + span] = d * cos(ANGLE(i, span)) + vec2(-d.y, d.x) * sin(ANGLE(i, span)); }

#define SPAN_64(i) BUTTERFLY(i, 64)
#define SPAN_32(i) BUTTERFLY(i, 32)
#define SPAN_16(i) BUTTERFLY(i, 16)
#define SPAN_8(i) BUTTERFLY(i, 8)
#define SPAN_4(i) BUTTERFLY(i, 4)
#define SPAN_2(i) BUTTERFLY(i, 2)
#define SPAN_1(i) BUTTERFLY(i, 1)

void main() {
    uint base = gl_WorkGroupID.x * 128u * PAIRS + gl_LocalInvocationID.x;
    vec2 x[2 * PAIRS];
#define LOAD(i) x[i] = signals[base + 64 * i]; x[i + PAIRS] = signals[base + 64 * (i + PAIRS)];
    REPEAT(PAIRS, LOAD)
#if PAIRS >= 64
    REPEAT(PAIRS, SPAN_64)
#endif
#if PAIRS >= 32
    REPEAT(PAIRS, SPAN_32)
#endif
#if PAIRS >= 16
    REPEAT(PAIRS, SPAN_16)
#endif
#if PAIRS >= 8
    REPEAT(PAIRS, SPAN_8)
#endif
    REPEAT(PAIRS, SPAN_4)
    REPEAT(PAIRS, SPAN_2)
    REPEAT(PAIRS, SPAN_1)
#define STORE(i) signals[base + 64 * i] = x[i] * SCALE; signals[base + 64 * (i + PAIRS)] = x[i + PAIRS] * SCALE;
    REPEAT(PAIRS, STORE)
}
