#version 450
layout(quads) in;
layout(location = 0) in int copied[];
layout(location = 1) out int tags[3];
void main() {
    tags = int[](gl_PrimitiveID, copied[1], int(100.0 * gl_TessCoord.x));
}
