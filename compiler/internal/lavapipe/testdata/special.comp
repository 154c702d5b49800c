#version 450
#extension GL_GOOGLE_include_directive : require
// Tests of NaNs and infinities.
#include "operands.glsl"

// A quarter of the components are NaN, and a quarter infinite.
vec4 special(int i) {
    uvec4 kind = scrambled(i) >> 12 & 3u, bits = floatBitsToUint(vec4(integers[ME][i] & 1));
    return uintBitsToFloat(mix(bits, scrambled(i) & 0x80000000u | 0x7f800000u | kind << 22, lessThan(kind, uvec4(2))));
}

void main() {
    vec4 a = special(0), b = special(1);
    emit(isnan(a)); emit(isinf(a));
    emit(equal(a, b)); emit(notEqual(a, b));
    emit(lessThan(a, b)); emit(lessThanEqual(a, b)); emit(greaterThan(a, b)); emit(greaterThanEqual(a, b));
    emit(-(vec4(integers[ME][2]) * 0.25));
}
