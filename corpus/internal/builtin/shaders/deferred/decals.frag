#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
// Blends a tile's decals over the G-buffer's albedo.
#include "fullscreen.glsl"
#include "math.glsl"
#include "view.glsl"

const uint BLEND_OVER = 0u, BLEND_TINTED = 1u, BLEND_MULTIPLY = 2u;

struct Decal {
    mat3x4 worldToBox;
    vec4 tint;
    float layer;
    uint blend;
};
layout(set = 1, binding = 1) uniform sampler2D depthBuffer;
layout(set = 1, binding = 2) uniform sampler2DArray atlas;
layout(set = 1, binding = 3) uniform usampler2D decalMasks;
layout(set = 1, binding = 4) uniform Decals { Decal decals[16]; };

void main() {
    vec3 world = worldFromDepth(uv, texture(depthBuffer, uv).r);
    vec3 dx = dFdx(world), dy = dFdy(world);
    vec4 albedo = texture(source, uv);
    uint own = texelFetch(decalMasks, ivec2(gl_FragCoord.xy) >> 4, 0).r & 0xffffu;
#ifdef SCALARIZED
    uint pending = subgroupOr(own);
#else
    uint pending = own;
#endif
    while (pending != 0u) {
        int index = findMSB(pending);
        pending ^= 1u << index;
        Decal decal = decals[index];
        vec3 box = vec4(world, 1.0) * decal.worldToBox;
        if (bitfieldExtract(own, index, 1) == 0u || any(greaterThan(abs(box), vec3(1.0))))
            continue;
        vec4 texel = textureGrad(atlas, vec3(box.xy * 0.5 + 0.5, decal.layer),
                                 0.5 * (vec4(dx, 0.0) * decal.worldToBox).xy, 0.5 * (vec4(dy, 0.0) * decal.worldToBox).xy);
#ifdef ANGLE_FADE
        texel.a *= smoothstep(0.2, 0.5, abs(dot(normalize(cross(dx, dy)), normalize(decal.worldToBox[2].xyz))));
#endif
        switch (decal.blend & 3u) {
        case BLEND_TINTED:
            texel *= decal.tint;
            // fall through
        case BLEND_OVER:
            break;
        case BLEND_MULTIPLY:
            texel.rgb *= albedo.rgb;
            break;
        default:
            continue;
        }
        albedo.rgb = mix(albedo.rgb, texel.rgb, texel.a);
    }
    result = albedo;
}
