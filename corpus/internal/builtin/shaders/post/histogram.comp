#version 450
#extension GL_GOOGLE_include_directive : require
// A histogram of log luminance, for automatic exposure.
#include "math.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1, std430) buffer Histogram { uint histogram[BINS]; };
layout(push_constant) uniform Range { float lowest; float scale; };

shared uint bins[BINS];

void main() {
    for (uint i = gl_LocalInvocationIndex; i < uint(BINS); i += 128u)
        bins[i] = 0u;
    barrier();
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = textureSize(source, 0);
    if (all(lessThan(pixel, size))) {
        float level = saturate((log2(max(luminance(texelFetch(source, pixel, 0).rgb), 1e-5)) - lowest) * scale);
        uint weight = 1u;
#ifdef CENTER_WEIGHTED
        weight += uint(15.0 * saturate(1.0 - 2.0 * distance(vec2(pixel) / vec2(size), vec2(0.5))));
#endif
        atomicAdd(bins[uint(level * float(BINS - 1))], weight);
    }
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < uint(BINS); i += 128u)
        if (bins[i] != 0u)
            atomicAdd(histogram[i], bins[i]);
}
