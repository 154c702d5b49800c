#version 450
#extension GL_GOOGLE_include_directive : require
// The sky: a cube map, or single scattering marched along the view ray.
#include "math.glsl"
#include "noise.glsl"
#include "view.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
layout(set = 1, binding = 0) uniform samplerCube skybox;

void main() {
    vec3 ray = normalize(worldFromDepth(uv, 1.0) - view.eye);
#ifdef SCATTER_STEPS
    const vec3 rayleigh = vec3(0.006, 0.014, 0.033);
    float stride = 60.0 / (max(ray.y, 0.0) + 0.15) / float(SCATTER_STEPS);
    float phase = 0.06 * (1.0 + square(dot(ray, view.sunDirection)));
    vec3 color = vec3(0.0), transmittance = vec3(1.0);
    for (int i = 0; i < SCATTER_STEPS; i++) {
        float density = exp(-max(ray.y, 0.02) * stride * (float(i) + 0.5) / 8.0);
        vec3 sunlight = view.sunColor * exp(-rayleigh * density * 8.0 / max(view.sunDirection.y, 0.05));
        color += transmittance * sunlight * rayleigh * (density * phase * stride);
        transmittance *= exp(-rayleigh * density * stride);
    }
#else
    vec3 color = texture(skybox, ray).rgb;
#endif
#ifdef CLOUDS
    if (ray.y > 0.02) {
        float cover = smoothstep(0.45, 0.7, fractalNoise(ray.xz / ray.y + view.time * 0.02, 4));
        color = mix(color, view.sunColor * 0.3, cover * saturate(ray.y * 6.0));
    }
#endif
    result = vec4(color * view.exposure, 1.0);
}
