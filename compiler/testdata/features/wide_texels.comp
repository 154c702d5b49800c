#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_image_int64 : require
#include "expect.glsl"

layout(local_size_x = 8) in;
layout(binding = 1, r64ui) coherent uniform u64image2D image;
layout(binding = 2, r64i) coherent uniform i64imageBuffer texels;

void main() {
	int i = int(gl_GlobalInvocationID.x);
	imageStore(image, ivec2(i, 1), u64vec4(0xffffffffUL));
	expect(imageAtomicAdd(image, ivec2(i, 1), 2UL) == 0xffffffffUL);
	expect(imageAtomicCompSwap(image, ivec2(i, 1), 0x100000001UL, 7UL << 40) == 0x100000001UL);
	expect(imageLoad(image, ivec2(i, 1)).x == 7UL << 40);
	imageStore(texels, i, i64vec4(5));
	imageAtomicMin(texels, i, -1L << 35);
	expect(imageLoad(texels, i).x == -1L << 35);
}
