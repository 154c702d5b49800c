#version 450
#extension GL_GOOGLE_include_directive : require
// Writes a material to the G-buffer.
#include "material.glsl"
#include "view.glsl"

layout(location = 4) in vec3 previousPosition;
layout(location = 0) out vec4 albedoMetallic;
layout(location = 1) out vec4 normalRoughness;
#ifdef VELOCITY
layout(location = 2) out vec2 velocity;
#endif

void main() {
    vec2 uv = materialUv(view.eye);
    vec4 albedo = SAMPLE(albedoMap, uv) * material.baseColor;
    vec3 mask = SAMPLE(maskMap, uv).rgb;
    vec3 normal = materialNormal(uv);
    float roughness = mask.g * material.roughness;
#ifdef SPECULAR_AA
    vec3 dx = dFdxFine(normal), dy = dFdyFine(normal);
    roughness = sqrt(saturate(square(roughness) + min(0.5 * (dot(dx, dx) + dot(dy, dy)), 0.2)));
#endif
#ifdef ALPHA_TEST
    if (albedo.a < material.alphaCutoff)
        discard;
#endif
    albedoMetallic = vec4(albedo.rgb, mask.b * material.metallic);
    normalRoughness = vec4(encodeOctahedral(normal) * 0.5 + 0.5, roughness, mask.r);
#ifdef VELOCITY
    velocity = gl_FragCoord.xy * view.texelSize - projectToScreen(view.previousViewProjection, previousPosition).xy;
#endif
}
