#version 450
#extension GL_GOOGLE_include_directive : require
// One level of the bloom pyramid.
#include "fullscreen.glsl"
#include "math.glsl"

layout(push_constant) uniform Bloom { float threshold; float knee; };

vec4 weigh(vec3 color, float weight) {
#ifdef SANITIZE
    if (any(isnan(color)) || any(isinf(color)))
        color = vec3(0.0);
#endif
#ifdef ANTI_FLICKER
    weight /= 1.0 + luminance(color);
#endif
    return vec4(color, 1.0) * weight;
}

#define TAP(x, y, weight) weigh(textureOffset(source, uv, ivec2(x, y)).rgb, weight)

void main() {
    vec4 sum = TAP(0, 0, 4.0) + TAP(-1, -1, 1.0) + TAP(1, -1, 1.0) + TAP(-1, 1, 1.0) + TAP(1, 1, 1.0);
#ifdef TENT
    sum += TAP(-1, 0, 2.0) + TAP(1, 0, 2.0) + TAP(0, -1, 2.0) + TAP(0, 1, 2.0);
#endif
    result = sum / sum.a;
#ifdef THRESHOLD
    result.rgb *= smoothstep(threshold, threshold + abs(knee) + 1e-3, max(result.r, max(result.g, result.b)));
#endif
}
