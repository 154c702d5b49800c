// Indirect light: spherical harmonics, and with IBL a prefiltered environment.
#ifndef AMBIENT_GLSL
#define AMBIENT_GLSL

#include "brdf.glsl"

layout(set = 0, binding = 5) uniform Probe { vec4 harmonics[3]; } probe;
#ifdef IBL
layout(set = 0, binding = 6) uniform samplerCube environment;
layout(set = 0, binding = 7) uniform sampler2D brdfTable;
#endif

vec3 irradiance(vec3 normal) {
    vec4 n = vec4(normal, 1.0);
    return max(vec3(dot(probe.harmonics[0], n), dot(probe.harmonics[1], n), dot(probe.harmonics[2], n)), 0.0);
}

vec3 ambientLight(Surface s) {
    vec3 color = s.diffuse * irradiance(s.normal);
#ifdef IBL
    vec2 split = textureLod(brdfTable, vec2(saturate(dot(s.normal, s.toEye)), s.roughness), 0.0).xy;
    float lod = s.roughness * float(textureQueryLevels(environment) - 1);
    color += textureLod(environment, reflect(-s.toEye, s.normal), lod).rgb * (s.specular * split.x + split.y);
#endif
    return color;
}

#endif
