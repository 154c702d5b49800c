#version 450
layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 3) out;
layout(location = 1) in vec2 given[];
layout(location = 2, xfb_buffer = 0, xfb_offset = 0) out vec2 passed;
layout(location = 3) out int previous;

void main() {
    for (int i = 0; i < 4; i++) {
        passed = given[2 - i % 3];
        gl_Layer = gl_InvocationID;
        EmitVertex();
        previous = i;
        if (i == 1)
            EndPrimitive();
    }
}
