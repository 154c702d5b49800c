#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
// Moves particles through force fields, and lists those still alive.
#include "math.glsl"
#include "particle.glsl"
#include "view.glsl"

const uint FIELD_ATTRACTOR = 0u, FIELD_VORTEX = 1u, FIELD_DRAG = 2u;

struct Field {
    vec3 center;
    float strength;
    vec3 axis;
    uint kind;
};

layout(local_size_x = 64) in;
layout(set = 1, binding = 0, std430) buffer Particles { Particle particles[]; };
layout(set = 1, binding = 1, std430) buffer Alive { uint aliveCount; uint alive[]; };
layout(set = 1, binding = 2) uniform Forces { Field fields[8]; vec3 gravity; float dt; uint fieldCount; };
layout(set = 1, binding = 3) uniform sampler3D turbulence;
layout(set = 1, binding = 4) uniform sampler2D depthBuffer;
layout(set = 1, binding = 5) uniform sampler2D normalBuffer;

vec3 fieldForce(Particle p) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < min(fieldCount, 8u); i++) {
        vec3 offset = fields[i].center - p.position, force = vec3(0.0);
        switch (fields[i].kind & 3u) {
        case FIELD_VORTEX:
            force = cross(fields[i].axis, offset);
            // fall through: a vortex also draws particles in
        case FIELD_ATTRACTOR:
            force += offset;
            break;
        case FIELD_DRAG:
            force = -p.velocity * length(p.velocity);
            break;
        default:
            continue;
        }
        sum += force * fields[i].strength / (1.0 + dot(offset, offset));
    }
    return sum;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    Particle p = particles[id];
    p.age += dt;
    bool living = p.age < p.lifetime;
    if (living) {
        vec3 force = gravity;
#ifdef FIELDS
        force += fieldForce(p);
#endif
#ifdef TURBULENCE
        force += textureLod(turbulence, p.position * 0.1 + view.time * 0.05, 0.0).xyz * 2.0 - 1.0;
#endif
        p.velocity += force * dt;
#ifdef COLLIDE
        vec3 screen = projectToScreen(view.viewProjection, p.position + p.velocity * dt);
        if (screen == saturate(screen) && screen.z > textureLod(depthBuffer, screen.xy, 0.0).r)
            p.velocity = 0.6 * reflect(p.velocity, decodeOctahedral(textureLod(normalBuffer, screen.xy, 0.0).xy * 2.0 - 1.0));
#endif
        p.position += p.velocity * dt;
    }
    particles[id] = p;

#ifdef WAVE_OPS
    uvec4 ballot = subgroupBallot(living);
    uint total = subgroupBallotBitCount(ballot), base = 0u;
    if (subgroupElect())
        base = atomicAdd(aliveCount, total);
    uint slot = subgroupBroadcastFirst(base) + subgroupBallotExclusiveBitCount(ballot);
    if (living)
        alive[slot] = id;
#else
    if (living)
        alive[atomicAdd(aliveCount, 1u)] = id;
#endif
}
