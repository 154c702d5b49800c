#version 450
// All-pairs attraction, a tile of bodies at a time.
layout(local_size_x = GROUP) in;
layout(set = 0, binding = 0, std430) readonly buffer Bodies { vec4 bodies[]; }; // w is the mass
layout(set = 0, binding = 1, std430) buffer Velocities { vec4 velocities[]; };
layout(push_constant) uniform Step { float dt; float softening; };

shared vec4 tile[GROUP];

void main() {
    vec3 self = bodies[gl_GlobalInvocationID.x].xyz, pull = vec3(0.0);
    for (uint t = 0u; t < gl_NumWorkGroups.x; t++) {
        tile[gl_LocalInvocationID.x] = bodies[t * uint(GROUP) + gl_LocalInvocationID.x];
        barrier();
        for (int i = 0; i < GROUP; i++) {
            vec3 d = tile[i].xyz - self;
            float r = inversesqrt(dot(d, d) + softening * softening);
            pull += d * (tile[i].w * r * r * r);
        }
        barrier();
    }
    velocities[gl_GlobalInvocationID.x].xyz += pull * dt;
}
