#version 450
// Traces rays through a bounding volume hierarchy, with a stack per thread.

struct Node { vec3 low; uint index; vec3 high; uint flags; }; // index: a leaf's triangle, or the first child

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) readonly buffer Nodes { Node nodes[]; };
layout(set = 0, binding = 1, std430) readonly buffer Triangles { mat3 triangles[]; };
layout(set = 0, binding = 2, std430) readonly buffer Rays { mat2x3 rays[]; };
layout(set = 0, binding = 3, std430) writeonly buffer Hits { vec4 hits[]; };

const int MAX_VISITS = 64;

bool hitsBox(Node node, vec3 origin, vec3 inverseDirection, float limit) {
    vec3 a = (node.low - origin) * inverseDirection, b = (node.high - origin) * inverseDirection;
    vec3 enter = min(a, b), leave = max(a, b);
    return max(max(enter.x, enter.y), max(enter.z, 0.0)) <= min(min(leave.x, leave.y), min(leave.z, limit));
}

bool hitsTriangle(mat3 v, vec3 origin, vec3 direction, out vec3 hit) {
    vec3 e1 = v[1] - v[0], e2 = v[2] - v[0], s = origin - v[0];
    vec3 p = cross(direction, e2), q = cross(s, e1);
    hit = vec3(dot(e2, q), dot(s, p), dot(direction, q)) / dot(e1, p);
    return all(greaterThanEqual(hit, vec3(0.0))) && hit.y + hit.z <= 1.0;
}

void main() {
    vec3 origin = rays[gl_GlobalInvocationID.x][0], direction = rays[gl_GlobalInvocationID.x][1];
    vec4 best = vec4(1e30, 0.0, 0.0, -1.0);
    uint stack[STACK], current = 0u;
    int depth = 0;
    for (int visit = 0; visit < MAX_VISITS; visit++) {
        Node node = nodes[current];
        if (hitsBox(node, origin, 1.0 / direction, best.x)) {
            if ((node.flags & 1u) == 0u) {
                if (depth < STACK)
                    stack[depth++] = node.index + 1u;
                current = node.index;
                continue;
            }
            vec3 hit;
            if (hitsTriangle(triangles[node.index], origin, direction, hit) && hit.x < best.x) {
                best = vec4(hit, float(node.index));
#ifdef ANY_HIT
                break;
#endif
            }
        }
        if (depth == 0)
            break;
        current = stack[--depth];
    }
    hits[gl_GlobalInvocationID.x] = best;
}
