#version 450
#extension GL_GOOGLE_include_directive : require
// Undoes a headset's or camera's lens, by the Brown-Conrady model.
#include "fullscreen.glsl"

layout(push_constant) uniform Lens {
    vec2 center;
    vec2 focalLength;
    vec3 radial;
    float vignette;
    vec2 tangential;
    vec2 fringe; // how much more red and blue are bent than green
} lens;

vec2 distort(vec2 p) {
    float xx = p.x * p.x, yy = p.y * p.y, xy = p.x * p.y;
    float r2 = xx + yy;
    vec2 bent = p * (1.0 + r2 * (lens.radial.x + r2 * (lens.radial.y + r2 * lens.radial.z)));
#ifdef TANGENTIAL
    bent.x += 2.0 * lens.tangential.x * xy + lens.tangential.y * (r2 + 2.0 * xx);
    bent.y += lens.tangential.x * (r2 + 2.0 * yy) + 2.0 * lens.tangential.y * xy;
#endif
    return bent * lens.focalLength;
}

void main() {
    vec2 p = (uv - lens.center) / lens.focalLength;
    vec2 offset = distort(p);
    vec3 color = texture(source, lens.center + offset).rgb;
#ifdef FRINGE
    color.r = texture(source, lens.center + offset * lens.fringe.x).r;
    color.b = texture(source, lens.center + offset * lens.fringe.y).b;
#endif
    float falloff = 1.0 + lens.vignette * dot(p, p);
    result = vec4(color / (falloff * falloff), 1.0);
}
