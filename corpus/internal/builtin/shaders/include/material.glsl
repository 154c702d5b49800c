// A mesh's interpolants and its metallic-roughness material, for fragment shaders.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

#include "math.glsl"

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec2 texCoord;
layout(location = 3) in vec4 worldTangent;

layout(set = 1, binding = 0) uniform Material {
    vec4 baseColor;
    vec3 emissive;
    float alphaCutoff;
    float metallic;
    float roughness;
    float normalScale;
    float heightScale;
} material;
layout(set = 1, binding = 1) uniform sampler materialSampler;
layout(set = 1, binding = 2) uniform texture2D albedoMap;
layout(set = 1, binding = 3) uniform texture2D normalMap;
layout(set = 1, binding = 4) uniform texture2D maskMap; // occlusion, roughness, metallic, height

#define SAMPLE(map, uv) texture(sampler2D(map, materialSampler), uv)

mat3 tangentFrame() {
    vec3 n = normalize(worldNormal);
    vec3 t = normalize(worldTangent.xyz - n * dot(n, worldTangent.xyz));
    return mat3(t, cross(n, t) * sign(worldTangent.w), n);
}

vec2 materialUv(vec3 eye) {
    vec2 uv = texCoord;
#ifdef PARALLAX
    vec3 ray = normalize((eye - worldPosition) * tangentFrame());
    vec2 stride = ray.xy / max(ray.z, 0.2) * material.heightScale / 12.0;
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    for (int layer = 0; layer < 12; layer++) {
        if (textureGrad(sampler2D(maskMap, materialSampler), uv, dx, dy).a >= 1.0 - float(layer) / 12.0)
            break;
        uv -= stride;
    }
#endif
    return uv;
}

vec3 materialNormal(vec2 uv) {
#ifdef NORMAL_MAP
    vec2 xy = (SAMPLE(normalMap, uv).xy * 2.0 - 1.0) * material.normalScale;
    return normalize(tangentFrame() * vec3(xy, sqrt(saturate(1.0 - dot(xy, xy)))));
#else
    return normalize(worldNormal);
#endif
}

#endif
