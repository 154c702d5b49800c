#version 450
#extension GL_GOOGLE_include_directive : require
// Skin, with scattering from a table indexed by curvature.
#include "ambient.glsl"
#include "material.glsl"
#include "shadow.glsl"

layout(set = 2, binding = 0) uniform sampler2D scatterTable;
layout(location = 0) out vec4 result;

void main() {
    vec3 albedo = SAMPLE(albedoMap, texCoord).rgb;
    vec4 mask = SAMPLE(maskMap, texCoord);
    Surface s = makeSurface(worldPosition, materialNormal(texCoord), view.eye, vec3(0.0), 0.0, mask.g);
    float curvature = length(fwidth(worldNormal)) / max(length(fwidth(worldPosition)), 1e-4);
    vec3 light = albedo * texture(scatterTable, vec2(dot(s.normal, view.sunDirection) * 0.5 + 0.5, curvature)).rgb;
    light += reflectance(s, view.sunDirection);
    light *= sunShadow(worldPosition);
#ifdef TRANSMISSION
    float through = saturate(dot(s.toEye, -normalize(view.sunDirection + 0.3 * s.normal)));
    light += albedo * exp(-mask.a * vec3(2.0, 8.0, 14.0)) * square(square(through));
#endif
    result = vec4(light * view.sunColor + albedo * irradiance(s.normal) * mask.r, 1.0);
}
