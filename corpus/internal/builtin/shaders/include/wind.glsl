// Vertex animation for plants.
#ifndef WIND_GLSL
#define WIND_GLSL

#include "view.glsl"

layout(set = 0, binding = 8) uniform Wind {
    vec3 direction;
    float strength;
    vec4 benders[4]; // spheres that push plants aside
} wind;

vec3 sway(vec3 root, float flexibility) {
    float phase = dot(root.xz, wind.direction.xz) * 0.3 + view.time;
    return wind.direction * wind.strength * flexibility * (0.6 + 0.3 * sin(phase) + 0.1 * sin(phase * 2.7));
}

vec3 pushAside(vec3 world, float flexibility) {
    for (int i = 0; i < 4; i++) {
        vec3 away = world - wind.benders[i].xyz;
        float overlap = wind.benders[i].w - length(away);
        if (overlap <= 0.0)
            continue;
        world += normalize(away) * overlap * flexibility;
    }
    return world;
}

#endif
