#version 450
#extension GL_GOOGLE_include_directive : require
// Anti-aliasing that follows each luminance edge to its ends.
#include "fullscreen.glsl"
#include "math.glsl"

float lumaAt(vec2 at) { return luminance(textureLod(source, at, 0.0).rgb); }

float lengthOfEdge(vec2 at, vec2 stride, float level, float tolerance) {
    int steps = 1;
    while (steps < SEARCH && abs(lumaAt(at + stride * float(steps)) - level) < tolerance)
        steps++;
    return float(steps);
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
#ifdef GATHER
    vec4 quad = textureGather(source, uv + 0.5 * texel, 1); // green stands in for luminance
    float center = quad.w;
    vec2 gradient = quad.zx - center;
#else
    float center = lumaAt(uv);
    vec2 gradient = vec2(lumaAt(uv + vec2(texel.x, 0.0)), lumaAt(uv + vec2(0.0, texel.y))) - center;
#endif
    bool horizontal = abs(gradient.y) > abs(gradient.x);
    float contrast = horizontal ? gradient.y : gradient.x;
    if (abs(contrast) < max(0.03, 0.12 * center)) {
        result = textureLod(source, uv, 0.0);
        return;
    }
    vec2 along = vec2(0.0, texel.y), across = vec2(texel.x, 0.0);
    if (horizontal) {
        along = vec2(texel.x, 0.0);
        across = vec2(0.0, texel.y);
    }
    float ahead = lengthOfEdge(uv + 0.5 * across, along, center + 0.5 * contrast, 0.25 * abs(contrast));
    float behind = lengthOfEdge(uv + 0.5 * across, -along, center + 0.5 * contrast, 0.25 * abs(contrast));
    result = textureLod(source, uv + across * (0.5 - min(ahead, behind) / (ahead + behind)), 0.0);
}
