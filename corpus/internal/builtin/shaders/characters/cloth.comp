#version 450
// One Jacobi step of a cloth grid.
layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, std430) readonly buffer Current { vec4 current[]; }; // w is the inverse mass
layout(set = 0, binding = 1, std430) readonly buffer Previous { vec4 previous[]; };
layout(set = 0, binding = 2, std430) writeonly buffer Next { vec4 next[]; };
layout(set = 0, binding = 3) uniform Cloth { vec4 capsules[4][2]; vec3 gravity; float spacing; float stiffness; float dt; };

const ivec2 neighbors[12] = ivec2[](
    ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1),
    ivec2(1, 1), ivec2(-1, 1), ivec2(1, -1), ivec2(-1, -1),
    ivec2(2, 0), ivec2(-2, 0), ivec2(0, 2), ivec2(0, -2));

void main() {
    ivec2 size = ivec2(gl_NumWorkGroups.xy) * 8, cell = ivec2(gl_GlobalInvocationID.xy);
    int index = cell.y * size.x + cell.x;
    vec4 self = current[index];
    vec3 p = self.xyz;
    if (self.w > 0.0) {
        // Velocity is a small difference of large numbers.
        precise vec3 inertia = (p - previous[index].xyz) * 0.99 + gravity * dt * dt;
        for (int i = 0; i < SPRINGS; i++) {
            ivec2 other = cell + neighbors[i];
            if (any(lessThan(other, ivec2(0))) || any(greaterThanEqual(other, size)))
                continue;
            vec3 d = current[other.y * size.x + other.x].xyz - self.xyz;
            p += d * stiffness * (1.0 - spacing * length(vec2(neighbors[i])) / max(length(d), 1e-5));
        }
        p += inertia;
#ifdef COLLIDE
        for (int i = 0; i < 4; i++) {
            vec3 a = capsules[i][0].xyz, axis = capsules[i][1].xyz - a;
            vec3 closest = a + axis * clamp(dot(p - a, axis) / dot(axis, axis), 0.0, 1.0);
            if (distance(p, closest) < capsules[i][0].w)
                p = closest + normalize(p - closest) * capsules[i][0].w;
        }
#endif
    }
    next[index] = vec4(p, self.w);
}
