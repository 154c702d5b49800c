#version 450
layout(triangles_adjacency, invocations = INVOCATIONS) in;
layout(OUTPUT, max_vertices = MOST) out;
layout(location = 1) in int tags[][3];
#ifdef CAPTURED
layout(xfb_buffer = 0, xfb_offset = 0)
#endif
layout(location = 0) out int tag;
// Odd primitives have a strip of four vertices and one of two. Even ones have one of three.
void main() {
    for (int i = 0; i < 3 + gl_PrimitiveIDIn % 2 * 3; i++) {
        if (i > 0)
            gl_PrimitiveID = gl_InvocationID;
        tag = tags[i][i % 3];
        gl_Position = vec4(i);
        EmitVertex();
        if (i == 3)
            EndPrimitive();
    }
}
