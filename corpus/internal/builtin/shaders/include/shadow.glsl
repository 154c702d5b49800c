// Cascaded sun shadows. SHADOW is the width of the filter in taps.
#ifndef SHADOW_GLSL
#define SHADOW_GLSL

#include "view.glsl"

#ifdef SHADOW
layout(set = 0, binding = 3) uniform Cascades {
    mat4 worldToShadow[4];
    vec4 splits;
    float bias;
    float texel;
} cascades;
layout(set = 0, binding = 4) uniform sampler2DArrayShadow shadowMap;

float sunShadow(vec3 world) {
    float depth = distance(world, view.eye);
    if (depth > cascades.splits.w)
        return 1.0;
    int cascade = int(dot(step(cascades.splits.xyz, vec3(depth)), vec3(1.0)));
    vec3 p = (cascades.worldToShadow[cascade] * vec4(world, 1.0)).xyz;
    float lit = 0.0;
    for (int y = 0; y < SHADOW; y++) {
        for (int x = 0; x < SHADOW; x++) {
            vec2 uv = p.xy + (vec2(x, y) - 0.5 * float(SHADOW - 1)) * cascades.texel;
            lit += textureGrad(shadowMap, vec4(uv, cascade, p.z - cascades.bias), vec2(0.0), vec2(0.0));
        }
    }
    return lit / float(SHADOW * SHADOW);
}
#else
float sunShadow(vec3 world) { return 1.0; }
#endif

#endif
