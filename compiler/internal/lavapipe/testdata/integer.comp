#version 450
#extension GL_GOOGLE_include_directive : require
// Integer arithmetic and conversions, in BITS bits.
#include "operands.glsl"

#define I JOIN(i, BITS, vec4)
#define U JOIN(u, BITS, vec4)

void wide(u64vec4 x) { emit(uvec4(x)); emit(uvec4(x >> 32)); }
#define UNSIGNED(x) wide(u64vec4(x))
#define SIGNED(x) wide(u64vec4(i64vec4(x)))

void main() {
    U a = U(u64vec4(scrambled(0)) << 32 | u64vec4(scrambled(1))), b = U(u64vec4(scrambled(2)) * u64vec4(scrambled(3)));
    U shift = U(scrambled(3) >> 8 & uint(BITS - 1)), divisor = b >> shift | U(2);
    I x = I(a), y = I(b), small = I(integers[ME][0]), other = I(integers[ME][1]), signedDivisor = y >> shift | I(2);

    UNSIGNED(a + b); UNSIGNED(a - b); UNSIGNED(a * b); UNSIGNED(a / divisor); UNSIGNED(a % divisor);
    SIGNED(-x); SIGNED(x / signedDivisor); SIGNED(x / I(-7));
#ifdef REMAINDER
    SIGNED(x % signedDivisor); SIGNED(small % I(3));
#else
    // Vulkan leaves the modulus of a negative number undefined.
    SIGNED(I(a >> 1) % I(divisor >> 1));
#endif
    UNSIGNED(a & b); UNSIGNED(a | b); UNSIGNED(a ^ b); UNSIGNED(~a);
    UNSIGNED(a << shift); UNSIGNED(a >> shift); SIGNED(x >> shift);
    UNSIGNED(min(a, b)); UNSIGNED(max(a, b)); UNSIGNED(clamp(a, b >> 2, b));
    SIGNED(min(x, y)); SIGNED(max(x, y)); SIGNED(clamp(x, I(-100), I(50))); SIGNED(abs(x)); SIGNED(sign(small));
    SIGNED(i8vec4(x)); SIGNED(i16vec4(x)); SIGNED(ivec4(x)); UNSIGNED(u8vec4(a)); UNSIGNED(u16vec4(a)); UNSIGNED(uvec4(a));
    emit(vec4(small)); emit(vec4(a >> (BITS - 7))); SIGNED(I(floats[ME][0] * 32.0));
    emit(lessThan(a, b)); emit(lessThanEqual(a, a & b)); emit(greaterThan(a, b)); emit(greaterThanEqual(a, a | b));
    emit(lessThan(x, y)); emit(lessThanEqual(small, other)); emit(greaterThan(x, y)); emit(greaterThanEqual(small, other));
    emit(equal(small, I(1))); emit(notEqual(small, I(1)));
}
