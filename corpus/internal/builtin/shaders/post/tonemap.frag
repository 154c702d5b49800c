#version 450
#extension GL_GOOGLE_include_directive : require
// From scene radiance to display colour.
#include "fullscreen.glsl"
#include "math.glsl"
#include "noise.glsl"

layout(set = 1, binding = 1) uniform sampler2D bloom;
layout(set = 1, binding = 2) uniform sampler3D gradingTable;
layout(set = 1, binding = 3) uniform Grading {
    mat3 toWorking, toDisplay;
    vec4 curve;
    float exposure, bloomStrength, vignette, white;
    uint frame;
};

vec3 compress(vec3 c) {
#if defined(FILMIC)
    c = toWorking * c;
    return toDisplay * (c * (curve.x * c + curve.y) / (c * (curve.x * c + curve.z) + curve.w));
#elif defined(HYPERBOLIC)
    return tanh(min(c, 8.0));
#else
    float l = luminance(c);
    return c * (1.0 + l / square(white)) / (1.0 + l);
#endif
}

void main() {
    vec3 color = texture(source, uv).rgb;
#ifdef LENS
    vec2 fromCenter = uv - 0.5;
    float r2 = dot(fromCenter, fromCenter);
    color.r = texture(source, uv + fromCenter * r2 * 0.02).r;
    color.b = texture(source, uv - fromCenter * r2 * 0.02).b;
    color /= square(1.0 + vignette * r2);
#endif
#ifdef BLOOM
    color += texture(bloom, uv).rgb * bloomStrength;
#endif
    color = linearToSrgb(compress(color * exposure));
#ifdef GRADE
    float size = float(textureSize(gradingTable, 0).x);
    color = texture(gradingTable, (saturate(color) * (size - 1.0) + 0.5) / size).rgb;
#endif
    result = vec4(color + (pixelNoise(uvec2(gl_FragCoord.xy), frame) - 0.5) / 255.0, 1.0);
}
