#version 450
#extension GL_GOOGLE_include_directive : require
// A sum of trochoidal waves.
#include "view.glsl"

layout(location = 0) in vec2 position;
layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(set = 1, binding = 0) uniform Waves { vec4 waves[WAVES]; }; // wave vector, amplitude, phase

void main() {
    vec3 p = vec3(position.x, 0.0, position.y), n = vec3(0.0, 1.0, 0.0);
    for (int i = 0; i < WAVES; i++) {
        float k = length(waves[i].xy), amplitude = waves[i].z;
#ifdef DISTANCE_FADE
        amplitude *= 1.0 - smoothstep(50.0, 100.0, k * distance(position, view.eye.xz));
#endif
        float angle = dot(waves[i].xy, position) - sqrt(9.81 * k) * view.time + waves[i].w;
        p.xz += waves[i].xy / k * amplitude * cos(angle);
        p.y += amplitude * sin(angle);
        n.xz -= waves[i].xy * amplitude * cos(angle);
        n.y -= k * amplitude * sin(angle);
    }
    worldPosition = p;
    worldNormal = normalize(n);
    gl_Position = view.viewProjection * vec4(p, 1.0);
}
