#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
// Culls lights against each tile's bounding sphere, then shades the tile.
#include "ambient.glsl"
#include "gbuffer.glsl"
#include "lights.glsl"
#include "shadow.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 0) uniform sampler2D depthBuffer;
layout(set = 1, binding = 1) uniform sampler2D albedoBuffer;
layout(set = 1, binding = 2) uniform sampler2D normalBuffer;
layout(set = 1, binding = 3, rgba16f) writeonly uniform image2D target;

shared uint nearest, farthest, visible;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uint thread = gl_LocalInvocationIndex;
    float depth = texelFetch(depthBuffer, pixel, 0).r;
    if (thread == 0u) {
        nearest = ~0u;
        farthest = 0u;
        visible = 0u;
    }
    barrier();
    // Floats that are not negative sort as their bits do.
    uint bits = floatBitsToUint(abs(depth));
#ifdef WAVE_OPS
    uint low = subgroupMin(bits), high = subgroupMax(bits);
    if (subgroupElect()) {
        atomicMin(nearest, low);
        atomicMax(farthest, high);
    }
#else
    atomicMin(nearest, bits);
    atomicMax(farthest, bits);
#endif
    barrier();
    if (thread < min(lightCount, MAX_LIGHTS)) {
        vec3 a = worldFromDepth(vec2(gl_WorkGroupID.xy * 8u) * view.texelSize, uintBitsToFloat(nearest));
        vec3 b = worldFromDepth(vec2(gl_WorkGroupID.xy * 8u + 8u) * view.texelSize, uintBitsToFloat(farthest));
        if (distance(lights[thread].position, 0.5 * (a + b)) < lights[thread].range + 0.5 * distance(a, b))
            atomicOr(visible, 1u << thread);
    }
    barrier();
    if (any(greaterThanEqual(pixel, imageSize(target))))
        return;

    Surface s = decodeSurface((vec2(pixel) + 0.5) * view.texelSize, depth, texelFetch(albedoBuffer, pixel, 0), texelFetch(normalBuffer, pixel, 0));
    vec3 color = ambientLight(s) + shadeMaskedLights(s, visible);
    color += view.sunColor * sunShadow(s.position) * reflectance(s, view.sunDirection);
    imageStore(target, pixel, vec4(color * view.exposure, 1.0));
}
