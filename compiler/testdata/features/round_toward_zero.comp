#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#include "expect.glsl"

layout(local_size_x = 16) in;
spirv_execution_mode(4463, 32); // RoundingModeRTZ
layout(binding = 1) buffer Data { vec4 data[]; };

void main() {
	uint i = gl_LocalInvocationIndex;
	precise float n = 16 + i, tiny = 1e-10, one = 1;
	precise float less = n - tiny, folded = one - tiny;
	expect(floatBitsToUint(less) == floatBitsToUint(n) - 1);
	expect(floatBitsToUint(folded) == 0x3f7fffff);
	expect(float(0xffffffffu - i) == 4294967040.0);
	expect((0xffffffffu - i) / (0x7fffffffu - i) == 2);
	vec4 x = data[i];
	data[i] = vec4(x.xy * x.zw, x.x * x.y + x.z, ldexp(x.w, -126));
}
