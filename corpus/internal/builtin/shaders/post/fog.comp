#version 450
#extension GL_GOOGLE_include_directive : require
// Integrates scattered light front to back through a frustum-aligned volume.
#include "lights.glsl"
#include "noise.glsl"
#include "shadow.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 0, rgba16f) writeonly uniform image3D volume;

const int SLICES = 16;

void main() {
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    vec3 ray = normalize(worldFromDepth((vec2(column) + 0.5) / vec2(imageSize(volume).xy), 1.0) - view.eye);
    float phase = 0.06 * pow(max(1.25 - dot(ray, view.sunDirection), 0.01), -1.5);
    vec4 sum = vec4(0.0, 0.0, 0.0, 1.0);
    for (int z = 0; z < SLICES; z++) {
        float front = view.far * square(float(z) / float(SLICES)), back = view.far * square(float(z + 1) / float(SLICES));
        vec3 world = view.eye + ray * 0.5 * (front + back);
        float density = view.fogDensity;
#ifdef PATCHY
        density *= 2.0 * valueNoise(world.xz * 0.1 + view.time);
#endif
        vec3 light = view.fogColor + view.sunColor * phase * sunShadow(world);
#ifdef LOCAL_LIGHTS
        for (uint i = 0u; i < min(lightCount, 4u); i++) {
            vec3 offset = lights[i].position - world;
            light += lights[i].color * falloff(dot(offset, offset), lights[i].range);
        }
#endif
        float through = exp(-density * (back - front));
        sum = vec4(sum.rgb + light * sum.a * (1.0 - through), sum.a * through);
        imageStore(volume, ivec3(column, z), sum);
    }
}
