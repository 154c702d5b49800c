// What the operation tests share: operands for each invocation, and a list of
// results. Result n of invocation i is at byte 4096 * i + 16 * n.
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Operands { vec4 floats[32][12]; ivec4 integers[32][4]; };
layout(binding = 1) writeonly buffer Results { uvec4 results[32][256]; };

#define ME gl_LocalInvocationIndex
#define JOIN_(a, b, c) a##b##c
#define JOIN(a, b, c) JOIN_(a, b, c)

uint count = 0u;

void emit(uvec4 x) { results[ME][count++] = x; }
void emit(ivec4 x) { emit(uvec4(x)); }
void emit(bvec4 x) { emit(uvec4(x)); }
void emit(vec4 x) { emit(floatBitsToUint(x)); }

// Integers that use all their bits.
uvec4 scrambled(int i) {
    uvec4 x = (uvec4(integers[ME][i]) + uvec4(1, 20, 300, 4000) * ME) * 2654435761u;
    return (x ^ x >> 13) * 2246822507u;
}
