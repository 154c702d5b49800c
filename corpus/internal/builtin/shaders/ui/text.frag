#version 450
// Glyphs from a distance field of one or three channels.

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 result;
layout(set = 0, binding = 0) uniform sampler2D glyphs;
layout(push_constant) uniform Style { vec4 outlineColor; vec4 shadowColor; vec2 shadowOffset; float outline; float range; } style;

float field(vec2 at) {
    vec3 d = texture(glyphs, at).rgb;
#ifdef MULTI_CHANNEL
    return clamp(d.b, min(d.r, d.g), max(d.r, d.g)) - 0.5;
#else
    return d.r - 0.5;
#endif
}

void main() {
    float scale = style.range / max(length(fwidth(uv) * vec2(textureSize(glyphs, 0))), 1e-3);
    float d = field(uv) * scale;
    result = tint * clamp(d + 0.5, 0.0, 1.0);
#ifdef OUTLINE
    result += style.outlineColor * clamp(d + style.outline + 0.5, 0.0, 1.0) * (1.0 - result.a);
#endif
#ifdef DROP_SHADOW
    result += style.shadowColor * smoothstep(-0.2, 0.1, field(uv - style.shadowOffset)) * (1.0 - result.a);
#endif
}
