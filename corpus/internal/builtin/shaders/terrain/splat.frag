#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_vote : require
// Blends ground layers by a weight map.
#include "ambient.glsl"
#include "shadow.glsl"

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 0) out vec4 result;
layout(set = 2, binding = 0) uniform sampler2D weightMap;
layout(set = 2, binding = 1) uniform sampler2DArray layerMaps; // albedo and height
layout(set = 2, binding = 2) uniform Layers { vec4 tiling; vec4 roughness; float uvScale; } layers;

vec4 sampleLayer(int layer, vec3 normal, vec3 dx, vec3 dy) {
    float scale = layers.tiling[layer];
    vec3 p = worldPosition * scale;
    vec4 texel = textureGrad(layerMaps, vec3(p.xz, layer), dx.xz * scale, dy.xz * scale);
#ifdef TRIPLANAR
    if (normal.y < 0.9) {
        vec3 w = normal * normal;
        texel = texel * w.y + textureGrad(layerMaps, vec3(p.zy, layer), dx.zy * scale, dy.zy * scale) * w.x
                            + textureGrad(layerMaps, vec3(p.xy, layer), dx.xy * scale, dy.xy * scale) * w.z;
    }
#endif
    return texel;
}

void main() {
    vec3 normal = normalize(worldNormal), dx = dFdx(worldPosition), dy = dFdy(worldPosition);
    vec4 weights = texture(weightMap, worldPosition.xz * layers.uvScale);
    vec4 blend = vec4(0.0);
    float total = 1e-4;
    for (int i = 0; i < LAYERS; i++) {
        float weight = max(weights[i] - 0.01, 0.0);
#ifdef WAVE_SKIP
        if (subgroupAll(weight == 0.0))
            continue;
#endif
        vec4 texel = sampleLayer(i, normal, dx, dy);
#ifdef HEIGHT_BLEND
        weight *= exp2(4.0 * texel.a);
#endif
        blend += vec4(texel.rgb, layers.roughness[i]) * weight;
        total += weight;
    }
    blend /= total;
    Surface s = makeSurface(worldPosition, normal, view.eye, blend.rgb, 0.0, blend.a);
    vec3 color = ambientLight(s) + view.sunColor * sunShadow(worldPosition) * reflectance(s, view.sunDirection);
    result = vec4(applyFog(color, worldPosition), 1.0);
}
