#version 450
// Panels, icons and buttons.

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 result;
layout(set = 0, binding = 0) uniform sampler2D atlas;
layout(push_constant) uniform Style { vec4 clip; vec4 borderColor; vec4 radii; vec2 size; float border; } style;

float roundedBox(vec2 p) {
    vec2 side = p.x < 0.0 ? style.radii.xw : style.radii.yz;
    float radius = p.y < 0.0 ? side.x : side.y;
    vec2 q = abs(p) - 0.5 * style.size + radius;
    return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - radius;
}

void main() {
    vec4 color = tint;
#ifdef TEXTURED
    color *= texture(atlas, uv);
#endif
#ifdef ROUNDED
    float d = roundedBox((uv - 0.5) * style.size), pixel = max(fwidth(d), 1e-4);
    color = mix(color, style.borderColor, clamp((d + style.border) / pixel + 0.5, 0.0, 1.0));
    color.a *= clamp(0.5 - d / pixel, 0.0, 1.0);
#endif
#ifdef DISABLED
    color.rgb = vec3(dot(color.rgb, vec3(0.3, 0.59, 0.11)) * 0.6 + 0.2);
#endif
#ifdef CLIP
    if (any(lessThan(gl_FragCoord.xy, style.clip.xy)) || any(greaterThan(gl_FragCoord.xy, style.clip.zw)))
        discard;
#endif
    result = color;
}
