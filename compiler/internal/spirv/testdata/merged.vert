#version 450
layout(location = 0) out float unread;
layout(location = 1) out int tags[3];
void main() {
    unread = 1.0;
    tags = int[](gl_VertexIndex, gl_VertexIndex + 1000, gl_VertexIndex + 2000);
    gl_Position = vec4(1.0);
}
