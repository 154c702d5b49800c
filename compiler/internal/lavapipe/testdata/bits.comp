#version 450
#extension GL_GOOGLE_include_directive : require
// Bit fields, carries, booleans, and packing.
#include "operands.glsl"

void main() {
    uvec4 a = scrambled(0), b = scrambled(1), high, low;
    ivec4 x = ivec4(a), small = integers[ME][0], signedHigh, signedLow;
    vec4 v = floats[ME][0];

    emit(bitCount(a)); emit(bitfieldReverse(a)); emit(findLSB(a)); emit(findLSB(small));
    emit(findMSB(a >> (b & 31u))); emit(findMSB(x >> (b & 31u))); emit(findMSB(small));
    for (int i = 0; i < 3; i++) {
        int width = i == 0 ? int(b.x % 33u) : 32 * (i - 1), offset = int(b.y % uint(33 - width)) & 31;
        emit(bitfieldExtract(a, offset, width)); emit(bitfieldExtract(x, offset, width)); emit(bitfieldInsert(a, b, offset, width));
    }
    emit(uaddCarry(a, b, high)); emit(high); emit(usubBorrow(a, b, high)); emit(high);
    umulExtended(a, b, high, low); emit(high); emit(low);
    imulExtended(x, ivec4(b), signedHigh, signedLow); emit(signedHigh); emit(signedLow);

    bvec4 p = lessThan(a, b), q = greaterThan(small, ivec4(2));
    emit(not(p)); emit(equal(p, q)); emit(notEqual(p, q)); emit(mix(p, q, q.wzyx));
    emit(bvec4(any(p), all(q), p.x && q.x, p.y || q.y));

    emit(uvec4(packUnorm4x8(v), packSnorm4x8(v), packUnorm2x16(v.xy), packSnorm2x16(v.zw)));
    emit(unpackUnorm4x8(a.x)); emit(unpackSnorm4x8(a.y)); emit(vec4(unpackUnorm2x16(a.z), unpackSnorm2x16(a.w)));
    emit(vec4(unpackHalf2x16(a.x & 0xbfffbfffu | 0x04000400u), 0.0, 0.0));
    emit(uvec4(packHalf2x16(vec2(small.xy) * 0.25)));
    emit(uvec4(unpackDouble2x32(double(v.x)), unpackDouble2x32(packDouble2x32(a.xy >> 2))));
    emit(uvec4(unpack8(a.x))); emit(uvec4(unpack16(pack64(a.xy)))); emit(uvec4(pack32(u8vec4(a)), pack32(u16vec2(b)), pack16(u8vec2(a)), 0u));
    emit(uvec4(unpack32(pack64(u16vec4(a))), 0u, 0u));
}
