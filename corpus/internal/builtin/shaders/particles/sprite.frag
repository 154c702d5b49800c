#version 450
#extension GL_GOOGLE_include_directive : require
// Smoke, sparks and fire.
#include "lights.glsl"
#include "view.glsl"

layout(location = 0) in vec3 uvFrame;
layout(location = 1) in vec4 tint;
layout(location = 2) in vec3 worldPosition;
layout(location = 0) out vec4 result;
#ifdef WEIGHTED_OIT
layout(location = 1) out float revealage;
#endif
layout(set = 2, binding = 0) uniform sampler2DArray flipbook;
layout(set = 2, binding = 1) uniform sampler2D depthBuffer;

void main() {
    vec4 color = texture(flipbook, vec3(uvFrame.xy, floor(uvFrame.z)));
#ifdef FRAME_BLEND
    color = mix(color, texture(flipbook, vec3(uvFrame.xy, ceil(uvFrame.z))), fract(uvFrame.z));
#endif
    color *= tint;
#ifdef SOFT
    color.a *= saturate(2.0 * (linearDepth(texelFetch(depthBuffer, ivec2(gl_FragCoord.xy), 0).r) - linearDepth(gl_FragCoord.z)));
#endif
#ifdef LIT
    if (color.a < 1.0 / 255.0)
        discard;
    vec3 light = view.sunColor * 0.3;
    for (uint i = 0u; i < min(lightCount, 8u); i++) {
        vec3 offset = lights[i].position - worldPosition;
        light += lights[i].color * falloff(dot(offset, offset), lights[i].range);
    }
    color.rgb *= light;
#endif
    result = vec4(color.rgb * color.a, color.a);
#ifdef WEIGHTED_OIT
    result *= clamp(10.0 / (0.01 + square(linearDepth(gl_FragCoord.z) / 20.0)), 0.01, 300.0);
    revealage = color.a;
#endif
}
