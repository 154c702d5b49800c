#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_null_initializer : require
#include "expect.glsl"

layout(local_size_x = 70) in;
shared uint count = {};
shared uint table[701] = {};
shared uint other[70];

void main() {
	uint i = gl_LocalInvocationIndex;
	other[i] = i;
	atomicAdd(count, 1);
	barrier();
	expect(count == 70);
	expect((table[10 * i] | table[700 - i]) == 0);
	expect(other[69 - i] == 69 - i);
}
