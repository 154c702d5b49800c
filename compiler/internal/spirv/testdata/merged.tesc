#version 450
layout(vertices = 3) out;
layout(location = 1) in int tags[][3];
layout(location = 0) out int copied[];
layout(location = 1) out int neighbour[];
void main() {
    copied[gl_InvocationID] = tags[gl_PatchVerticesIn - 1 - gl_InvocationID][gl_InvocationID];
    barrier();
    neighbour[gl_InvocationID] = copied[(gl_InvocationID + 1) % 3];
}
