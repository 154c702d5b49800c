#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
// Two-sided, alpha-tested leaves that let light through.
#include "ambient.glsl"
#include "lights.glsl"
#include "material.glsl"
#include "shadow.glsl"

layout(location = 0) out vec4 result;

void alphaTest(float alpha) {
    if (alpha < material.alphaCutoff) {
#ifdef DEMOTE
        demote;
#else
        discard;
#endif
    }
}

vec3 localLights(Surface s) {
#if defined(SCALARIZED)
    return shadeMaskedLights(s, subgroupOr(tileMask(gl_FragCoord.xy)));
#elif defined(WAVE_LOD)
    // Distant leaves do without local lights. Deciding per wave keeps the branch uniform.
    if (subgroupAny(distance(s.position, view.eye) < 0.25 * view.far))
        return shadeAllLights(s);
    return vec3(0.0);
#elif defined(WAVE_TILE)
    // Most waves lie in one tile, and can keep its list in a scalar register.
    uint mask = tileMask(gl_FragCoord.xy);
    if (subgroupAllEqual(mask))
        return shadeMaskedLights(s, subgroupBroadcastFirst(mask));
    return shadeMaskedLights(s, mask);
#else
    return vec3(0.0);
#endif
}

void main() {
    vec4 albedo = SAMPLE(albedoMap, texCoord) * material.baseColor;
    vec3 normal = materialNormal(texCoord);
#ifndef LATE_TEST
    alphaTest(albedo.a);
#endif
    Surface s = makeSurface(worldPosition, gl_FrontFacing ? normal : -normal, view.eye, albedo.rgb, 0.0, material.roughness);
    vec3 through = albedo.rgb * saturate(-dot(s.normal, view.sunDirection)) * square(saturate(-dot(s.toEye, view.sunDirection)));
    vec3 color = ambientLight(s) + localLights(s);
    color += view.sunColor * sunShadow(worldPosition) * (reflectance(s, view.sunDirection) + through);
#ifdef LATE_TEST
    // Where a material graph puts it: with the other outputs.
    alphaTest(albedo.a);
#endif
    result = vec4(color * view.exposure, 1.0);
}
