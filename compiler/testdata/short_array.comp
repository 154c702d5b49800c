#version 450
// Where the array is short, most of these stores are dropped, and still forwarded.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
	uint i = gl_GlobalInvocationID.x;
	data[i] = i * 3 + 1;
	uint x = data[i];
	results[i] = x + data.length();
}
