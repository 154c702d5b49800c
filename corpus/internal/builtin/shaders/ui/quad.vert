#version 450
// Vertices of widgets and glyphs, in pixels.

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 texCoord;
layout(location = 2) in vec4 color;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

layout(push_constant) uniform Canvas {
    vec2 scale;
    vec2 offset;
    mat3x2 transform;
} canvas;

void main() {
    vec2 p = position;
#ifdef TRANSFORM
    p = canvas.transform * vec3(p, 1.0);
#endif
#ifdef PIXEL_SNAP
    p = floor(p + 0.5);
#endif
    uv = texCoord;
    tint = color;
#ifdef LINEAR_COLOR
    tint.rgb = pow(max(color.rgb, 0.0), vec3(2.2));
#endif
    gl_Position = vec4(p * canvas.scale + canvas.offset, 0.0, 1.0);
}
