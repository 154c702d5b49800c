#version 450
#extension GL_GOOGLE_include_directive : require
// Matrices, and composites that are built, indexed and copied.
#include "operands.glsl"

layout(constant_id = 0) const int SIZE = 3;
const int LONGER = SIZE * 2 - 1;
const ivec2 PAIR = ivec2(SIZE << 2, LONGER > 4 ? -SIZE : 1).yx;
const float TABLE[5] = float[](1.5, -2.0, 3.25, 4.0, 0.125);

struct Inner { vec2 v; int list[5]; };
struct Outer { mat3x2 m; Inner inner[2]; bool flag; };

void result(mat4 m) { emit(m[0]); emit(m[1]); emit(m[2]); emit(m[3]); }

void change(inout Inner inner, out float first, int i) {
    inner.list[i] += 7;
    first = inner.v.x;
}

void main() {
    mat4 a = mat4(floats[ME][0], floats[ME][1], floats[ME][2], floats[ME][3]);
    mat4 b = mat4(floats[ME][4], floats[ME][5], floats[ME][6], floats[ME][7]);
    mat4 regular = a + mat4(7.0);
    vec4 v = floats[ME][8];
    ivec4 n = abs(integers[ME][0]);

    result(a * b); result(a * v.x); result(a - b); result(matrixCompMult(a, b)); result(transpose(a));
    result(mat4(mat2x3(a) * mat4x2(b))); result(mat4(transpose(mat3x2(a)))); result(mat4(outerProduct(v.xyz, a[1].xy)));
    emit(a * v); emit(v * a); emit(vec4(mat3x2(a) * v.xyz, v.xyz * mat2x3(b)));
    emit(vec4(determinant(a), determinant(mat3(a)), determinant(mat2(a)), 0.0));
    result(inverse(regular)); result(mat4(inverse(mat3(regular)))); result(mat4(inverse(mat2(regular))));
    b[n.x & 3][n.y & 3] = TABLE[n.z % 5];
    result(b);

    int sized[LONGER];
    Inner inner;
    inner.v = v.xy;
    for (int i = 0; i < LONGER; i++)
        inner.list[i] = sized[i] = PAIR[i & 1] + i * n.w;
    Outer outers[3];
    for (int i = 0; i < 3; i++) {
        outers[i].m = mat3x2(a) * float(i);
        outers[i].inner[0] = outers[i].inner[1] = inner;
        outers[i].flag = n.x > i;
    }
    float first;
    change(outers[n.x % 3].inner[n.y & 1], first, n.z % LONGER);
    Outer chosen = n.w > 2 ? outers[n.y % 3] : outers[1];
    emit(vec4(chosen.m[n.z % 3], first, chosen.flag));
    for (int i = 0; i < LONGER; i++)
        emit(ivec4(chosen.inner[0].list[i], chosen.inner[1].list[i], outers[2].inner[1].list[i], sized[4 - i]));
}
