#version 450
layout(vertices = 3) out;
layout(location = 0) out int square[];
layout(location = 1) patch out int sum;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    square[gl_InvocationID] = gl_InvocationID * gl_InvocationID;
    gl_TessLevelOuter[gl_InvocationID] = 2.0 * gl_InvocationID;
    barrier();
    if (gl_InvocationID == 0)
        sum = square[1] + square[2];
}
