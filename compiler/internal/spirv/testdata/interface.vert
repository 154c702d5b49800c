#version 450
layout(location = 0) in vec3 position;
layout(location = 2) in uvec2 pair;
layout(location = 0) out vec4 wanted;
layout(location = 1) out vec2 unread;
layout(location = 2, component = 1) out vec3 partly;
layout(location = 3) out float unwritten;
invariant gl_Position;
out float gl_ClipDistance[2];
out float gl_CullDistance[1];
layout(constant_id = 7) const float SCALE = 2.0;

void main() {
    gl_Position = vec4(position * SCALE, 1.0);
    wanted = vec4(sqrt(position.x));
    unread = vec2(pair);
    partly.y = 1.0;
    gl_ClipDistance[1] = position.y;
    gl_CullDistance[0] = position.z;
}
