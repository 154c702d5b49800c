#version 450
#extension GL_GOOGLE_include_directive : require
// Skin for screen-space scattering. The diffuse light is also written by itself,
// for a later pass to blur and put back.
#include "ambient.glsl"
#include "material.glsl"
#include "shadow.glsl"

layout(set = 2, binding = 0) uniform sampler2D glowMap;
layout(location = 0) out vec4 result;
layout(location = 1) out vec4 scattered;

void main() {
    vec3 albedo = SAMPLE(albedoMap, texCoord).rgb;
    vec4 mask = SAMPLE(maskMap, texCoord);
    Surface s = makeSurface(worldPosition, materialNormal(texCoord), view.eye, vec3(0.0), 0.0, mask.g);
    vec3 sun = view.sunColor * sunShadow(worldPosition);
    vec3 diffuse = albedo * (sun * saturate(dot(s.normal, view.sunDirection)) + irradiance(s.normal) * mask.r);
    vec3 color = diffuse + sun * reflectance(s, view.sunDirection);
#ifdef EMISSIVE
    color += texture(glowMap, texCoord).rgb;
#endif
    result = vec4(color, 1.0);
    scattered = vec4(diffuse, mask.a);
}
