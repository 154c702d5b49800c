#version 450
#extension GL_GOOGLE_include_directive : require
// Starts new particles in a ring buffer.
#include "math.glsl"
#include "noise.glsl"
#include "particle.glsl"

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) writeonly buffer Particles { Particle particles[]; };
layout(set = 0, binding = 1) uniform Emitter {
    mat4 transform;
    vec4 colors[2];
    vec3 extent;
    float speed;
    uint first, count, seed;
} emitter;

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= emitter.count)
        return;
    uint state = hash(id ^ emitter.seed);
    vec3 p;
#if defined(SPHERE)
    int tries = 0;
    do {
        p = vec3(random(state), random(state), random(state)) * 2.0 - 1.0;
    } while (dot(p, p) > 1.0 && ++tries < 8);
#elif defined(CONE)
    float angle = radians(360.0 * random(state));
    p = vec3(vec2(cos(angle), sin(angle)) * sqrt(random(state)) * tan(0.4), 1.0);
#else
    p = vec3(random(state), random(state), random(state)) - 0.5;
#endif
    vec4 color = emitter.colors[0];
#ifdef RANDOM_COLOR
    color = mix(color, emitter.colors[1], random(state));
#endif
    vec3 position = (emitter.transform * vec4(p * emitter.extent, 1.0)).xyz;
    vec3 velocity = mat3(emitter.transform) * normalize(p) * emitter.speed;
    particles[(emitter.first + id) % uint(particles.length())] =
        Particle(position, 0.0, velocity, 1.0 + random(state), packUnorm4x8(color), 0.1, 2.0 * PI * random(state), state);
}
