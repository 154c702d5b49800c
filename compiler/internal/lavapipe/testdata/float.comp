#version 450
#extension GL_GOOGLE_include_directive : require
// Float arithmetic and functions, in BITS bits.
#include "operands.glsl"

#define F JOIN(float, BITS, _t)
#define V JOIN(f, BITS, vec4)
#if BITS == 16
// Halves are stored as they are, so that they are compared as halves.
layout(binding = 2) writeonly buffer Halves { V halves[32][256]; };
void result(V x) { halves[ME][count++] = x; }
#else
void result(V x) { emit(vec4(x)); }
#endif

void main() {
    V a = V(floats[ME][0]), b = V(floats[ME][1]), c = V(floats[ME][2]);
    V positive = abs(b) + F(0.3), unit = a * F(0.45), whole;
    ivec4 n = integers[ME][0], exponent;

    result(-a); result(a + b); result(a - b); result(a * b); result(a / positive); result(a * b.x);
    result(mod(a, positive)); result(mod(a, -positive)); result(fma(a, b, c));
    result(abs(a)); result(sign(a)); result(floor(a)); result(ceil(a)); result(trunc(a)); result(fract(a));
    result(round(a)); result(roundEven(a));
    result(modf(a, whole)); result(whole);
    result(min(a, b)); result(max(a, b)); result(clamp(a, -positive, positive)); result(clamp(a, F(0), F(1)));
    result(mix(a, b, c)); result(mix(a, b, lessThan(a, c))); result(step(a, b)); result(smoothstep(-positive, positive, a));
    result(sqrt(positive)); result(inversesqrt(positive));
    result(V(dot(a, b), dot(a.xyz, b.xyz), dot(a.xy, b.xy), length(a.x)));
    result(V(length(positive), distance(a, a + positive), length(positive.xy), normalize(positive.x)));
    result(V(cross(a.xyz, b.xyz), 0)); result(normalize(positive));
    result(faceforward(a, b, c)); result(reflect(a, b)); result(refract(unit, normalize(positive), positive.x));
    result(V(n)); result(V(uvec4(abs(n)))); result(V(lessThan(a, b)));
    result(V(a[n.x & 3])); a[n.y & 3] = b.x; result(a);
    emit(ivec4(c * F(4))); emit(uvec4(positive * F(4)));
    emit(lessThan(a, b)); emit(lessThanEqual(a, b)); emit(greaterThan(a, b)); emit(greaterThanEqual(a, b));
    emit(equal(a, b)); emit(notEqual(a, b));
#if BITS == 32
    // In other sizes, lavapipe lacks these or gets them wrong.
    result(roundEven(V(n) * F(0.5)));
    result(ldexp(a, n)); result(frexp(positive, exponent)); emit(exponent);
    result(radians(a)); result(degrees(a));
    result(sin(a)); result(cos(a)); result(tan(unit));
    result(asin(unit)); result(acos(unit)); result(atan(a)); result(atan(a, positive * sign(c + F(0.01))));
    result(sinh(a)); result(cosh(a)); result(tanh(a)); result(asinh(a)); result(acosh(positive + F(1))); result(atanh(unit));
    result(pow(positive, a)); result(exp(a)); result(log(positive)); result(exp2(a)); result(log2(positive));
#endif
}
