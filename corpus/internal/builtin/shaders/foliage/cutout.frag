#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_demote_to_helper_invocation : require
// The depth pass of alpha-tested plants.
#include "material.glsl"

layout(location = 4) flat in float fade;
layout(location = 0) out vec4 coverage;

#ifdef DEMOTE
#define REJECT demote
#else
#define REJECT discard
#endif

const float bayer[16] = float[](0.0, 8.0, 2.0, 10.0, 12.0, 4.0, 14.0, 6.0, 3.0, 11.0, 1.0, 9.0, 15.0, 7.0, 13.0, 5.0);

void main() {
    float alpha = SAMPLE(albedoMap, texCoord).a;
#ifdef MIP_BOOST
    alpha *= 1.0 + 0.25 * max(textureQueryLod(sampler2D(albedoMap, materialSampler), texCoord).x, 0.0);
#endif
#ifdef SHARPEN
    alpha = (alpha - material.alphaCutoff) / max(fwidth(alpha), 1e-4) + material.alphaCutoff;
#endif
#ifdef CROSS_FADE
    uvec2 pixel = uvec2(gl_FragCoord.xy) & 3u;
    if (fade * 16.0 <= bayer[pixel.y * 4u + pixel.x])
        REJECT;
#endif
    if (alpha < material.alphaCutoff)
        REJECT;
    coverage = vec4(saturate(alpha));
}
