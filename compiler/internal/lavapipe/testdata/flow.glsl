#version 450
// The start of a random control-flow program, whose rest defines run.

layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Results { uvec4 results[64]; };
layout(push_constant) uniform Choices { int choices[8]; };

// A hash of the statements that have run, in order.
uint path;

uint visit(uint statement) {
    path = (path ^ path >> 15 ^ statement) * 2654435761u + 1u;
    return path >> 7;
}

#define UNIFORM(i) (choices[i] > 3)
#define VARYING(bit) ((path >> bit & 3u) == 0u)

uint run(inout uint a, uint b);

void main() {
    path = gl_LocalInvocationIndex;
    uint a = visit(0u), b = run(a, 1u);
    results[gl_LocalInvocationIndex] = uvec4(path, a, b, 0u);
}
