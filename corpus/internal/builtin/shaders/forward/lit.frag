#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
// Opaque and cut-out surfaces under the sun, local lights and the environment.
#include "ambient.glsl"
#include "lights.glsl"
#include "material.glsl"
#include "shadow.glsl"

layout(location = 0) out vec4 result;

void main() {
    vec2 uv = materialUv(view.eye);
    vec4 albedo = SAMPLE(albedoMap, uv) * material.baseColor;
    vec3 mask = SAMPLE(maskMap, uv).rgb;
    vec3 normal = materialNormal(uv);
#ifdef ALPHA_TEST
    if (albedo.a < material.alphaCutoff)
        discard;
#endif
    Surface s = makeSurface(worldPosition, normal, view.eye, albedo.rgb, mask.b * material.metallic, mask.g * material.roughness);

    vec3 color = material.emissive + ambientLight(s) * mask.r;
    color += view.sunColor * sunShadow(s.position) * reflectance(s, view.sunDirection);
#if defined(ALL_LIGHTS)
    color += shadeAllLights(s);
#elif defined(TILED)
    color += shadeMaskedLights(s, tileMask(gl_FragCoord.xy));
#elif defined(SCALARIZED)
    // With one list for the whole wave, lights are fetched by scalar loads.
    color += shadeMaskedLights(s, subgroupOr(tileMask(gl_FragCoord.xy)));
#endif
#ifdef FOG
    color = applyFog(color, worldPosition);
#endif
    result = vec4(color * view.exposure, albedo.a);
}
