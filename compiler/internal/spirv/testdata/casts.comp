#version 450

layout(binding = 0) uniform Constants { vec4 constants[2]; };
layout(binding = 1) buffer Floats { uint floats[]; };
layout(binding = 2) buffer Mixed { uint mixed[]; };

void main() {
	uint i = floatBitsToUint(constants[1].y) + gl_GlobalInvocationID.x;
	float x = uintBitsToFloat(floats[i]) * constants[1].x + uintBitsToFloat(mixed[i]);
	mixed[mixed[i + 1] + 1] = floatBitsToUint(x);
}
