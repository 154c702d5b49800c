// The layout of the G-buffer.
#ifndef GBUFFER_GLSL
#define GBUFFER_GLSL

#include "brdf.glsl"
#include "view.glsl"

Surface decodeSurface(vec2 uv, float depth, vec4 albedoMetallic, vec4 normalRoughness) {
    return makeSurface(worldFromDepth(uv, depth), decodeOctahedral(normalRoughness.xy * 2.0 - 1.0), view.eye,
                       albedoMetallic.rgb, albedoMetallic.a, normalRoughness.z);
}

#endif
