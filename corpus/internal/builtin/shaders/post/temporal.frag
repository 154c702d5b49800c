#version 450
#extension GL_GOOGLE_include_directive : require
// Temporal anti-aliasing: blends in history that is held to the pixel's neighbourhood.
#include "fullscreen.glsl"
#include "math.glsl"

layout(set = 1, binding = 1) uniform sampler2D history;
layout(set = 1, binding = 2) uniform sampler2D velocityBuffer;
layout(set = 1, binding = 3) uniform sampler2D depthBuffer;

vec3 encode(vec3 c) {
#ifdef YCOCG
    return vec3(dot(c, vec3(0.25, 0.5, 0.25)), dot(c, vec3(0.5, 0.0, -0.5)), dot(c, vec3(-0.25, 0.5, -0.25)));
#else
    return c;
#endif
}

vec3 decode(vec3 c) {
#ifdef YCOCG
    return vec3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z);
#else
    return c;
#endif
}

vec3 sampleHistory(vec2 at) {
#ifdef BICUBIC
    vec2 size = vec2(textureSize(history, 0));
    vec2 center = floor(at * size - 0.5) + 0.5, t = at * size - center;
    vec2 w[4] = vec2[](t * (t * (1.0 - 0.5 * t) - 0.5), 1.0 + t * t * (1.5 * t - 2.5),
                       t * (0.5 + t * (2.0 - 1.5 * t)), t * t * (0.5 * t - 0.5));
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            sum += textureLod(history, (center + vec2(x - 1, y - 1)) / size, 0.0).rgb * (w[x].x * w[y].y);
    return sum;
#else
    return textureLod(history, at, 0.0).rgb;
#endif
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
    vec3 current = encode(texture(source, uv).rgb);
    vec3 low = current, high = current, mean = vec3(0.0), moment = vec3(0.0), closest = vec3(uv, 1.0);
    for (int i = 0; i < 9; i++) {
        vec2 at = uv + vec2(i % 3 - 1, i / 3 - 1) * texel;
        vec3 c = encode(texture(source, at).rgb);
        low = min(low, c);
        high = max(high, c);
        mean += c / 9.0;
        moment += c * c / 9.0;
#ifdef DILATE
        float depth = texture(depthBuffer, at).r;
        if (depth < closest.z)
            closest = vec3(at, depth);
#endif
    }
#ifdef VARIANCE
    vec3 deviation = sqrt(max(moment - mean * mean, 0.0));
    low = mean - 1.25 * deviation;
    high = mean + 1.25 * deviation;
#endif
    vec2 before = uv - textureLod(velocityBuffer, closest.xy, 0.0).xy;
    if (before == clamp(before, 0.0, 1.0))
        current = mix(clamp(encode(sampleHistory(before)), low, high), current, 0.1);
    result = vec4(decode(current), 1.0);
}
