// The state of one particle.
#ifndef PARTICLE_GLSL
#define PARTICLE_GLSL

struct Particle {
    vec3 position;
    float age;
    vec3 velocity;
    float lifetime;
    uint color;
    float size;
    float angle;
    uint seed;
};

#endif
