#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_demote_to_helper_invocation : require
// Hair cards with two shifted highlights and dithered coverage.
#include "ambient.glsl"
#include "material.glsl"
#include "noise.glsl"
#include "shadow.glsl"

layout(location = 0) out vec4 result;

float highlight(vec3 strand, vec3 h, float shift, float exponent) {
    float th = dot(normalize(strand + shift * worldNormal), h);
    return smoothstep(-1.0, 0.0, th) * pow(max(1.0 - th * th, 1e-4), exponent);
}

void main() {
    vec4 albedo = SAMPLE(albedoMap, texCoord) * material.baseColor;
    float shift = SAMPLE(maskMap, texCoord).a - 0.5;
    vec3 h = normalize(view.sunDirection + normalize(view.eye - worldPosition));
    vec3 light = albedo.rgb * saturate(0.75 * dot(worldNormal, view.sunDirection) + 0.25);
    light += 0.2 * highlight(worldTangent.xyz, h, shift + 0.1, 40.0);
#ifdef SECOND_LOBE
    light += albedo.rgb * highlight(worldTangent.xyz, h, shift - 0.2, 8.0);
#endif
#ifdef DITHER
    if (albedo.a < pixelNoise(uvec2(gl_FragCoord.xy), view.frame))
        demote;
#endif
    result = vec4(light * view.sunColor * sunShadow(worldPosition) + albedo.rgb * irradiance(worldNormal), albedo.a);
}
