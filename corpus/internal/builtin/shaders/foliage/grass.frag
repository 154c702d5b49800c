#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_quad : require
// Grass has heavy overdraw, so its ambient light is fetched at a coarse rate.
#include "material.glsl"
#include "view.glsl"

layout(location = 4) flat in float fade;
layout(location = 0) out vec4 result;
layout(set = 2, binding = 0) uniform sampler3D lightVolume;
layout(push_constant) uniform Volume { vec3 origin; float scale; } volume;

void main() {
    vec4 albedo = SAMPLE(albedoMap, texCoord) * material.baseColor;
    vec3 cell = (worldPosition - volume.origin) * volume.scale;
#if defined(QUAD_RATE)
    // Each pixel of a quad takes one of four taps.
    vec2 corner = vec2(gl_SubgroupInvocationID & 1u, (gl_SubgroupInvocationID >> 1) & 1u) - 0.5;
    vec3 ambient = textureLod(lightVolume, subgroupQuadBroadcast(cell, 0u) + vec3(corner.x, 0.0, corner.y) / 32.0, 0.0).rgb;
    ambient += subgroupQuadSwapHorizontal(ambient);
    ambient = 0.25 * (ambient + subgroupQuadSwapVertical(ambient));
#elif defined(WAVE_RATE)
    vec3 ambient = textureLod(lightVolume, 0.5 * (subgroupMin(cell) + subgroupMax(cell)), 0.0).rgb;
#else
    vec3 ambient = texture(lightVolume, cell).rgb;
#endif
#ifdef DISTANCE_FADE
    albedo.a *= fade;
#endif
    vec3 color = albedo.rgb * (ambient + view.sunColor * (0.5 + 0.5 * dot(normalize(worldNormal), view.sunDirection)));
#ifdef FOG
    color = applyFog(color, worldPosition);
#endif
    if (albedo.a < material.alphaCutoff)
        discard;
    result = vec4(color, 1.0);
}
