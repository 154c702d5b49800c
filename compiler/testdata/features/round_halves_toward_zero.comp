#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "expect.glsl"

layout(local_size_x = 16) in;
spirv_execution_mode(4463, 16); // RoundingModeRTZ
layout(binding = 1) buffer Data { f16vec4 data[]; };

void main() {
	uint i = gl_LocalInvocationIndex;
	precise float n = 16 + i, less = n - 1e-4;
	expect(float16BitsToUint16(float16_t(less)) == float16BitsToUint16(float16_t(n)) - 1us);
	data[i].xy = data[i].xy * data[i].zw + data[i].zw;
}
