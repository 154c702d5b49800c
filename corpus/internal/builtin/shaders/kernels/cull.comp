#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
// Culls instances, writing a draw command for each and a bit for each visible one.
#include "view.glsl"

struct Command { uint indexCount, instanceCount, firstIndex; int vertexOffset; uint firstInstance; };

layout(local_size_x = 64) in;
layout(set = 1, binding = 0, std430) readonly buffer Bounds { vec4 spheres[]; };
layout(set = 1, binding = 1, std430) writeonly buffer Commands { Command commands[]; };
layout(set = 1, binding = 2, std430) buffer Visibility { uint visibleCount; uint visibleBits[]; };
layout(set = 1, binding = 3) uniform Mesh { vec4 planes[6]; uvec4 levels[4]; float levelDistance; };
layout(set = 1, binding = 4) uniform sampler2D depthPyramid;

bool isVisible(vec4 sphere) {
    for (int i = 0; i < 6; i++)
        if (dot(planes[i].xyz, sphere.xyz) + planes[i].w < -sphere.w)
            return false;
#ifdef OCCLUSION
    vec3 low = vec3(1.0), high = vec3(0.0);
    for (int i = 0; i < 8; i++) {
        vec3 corner = projectToScreen(view.viewProjection, sphere.xyz + sphere.w * (vec3((ivec3(i) >> ivec3(0, 1, 2)) & 1) * 2.0 - 1.0));
        low = min(low, corner);
        high = max(high, corner);
    }
    vec2 pixels = (high.xy - low.xy) / view.texelSize;
    return low.z <= textureLod(depthPyramid, 0.5 * (low.xy + high.xy), ceil(log2(max(max(pixels.x, pixels.y), 1.0)))).r;
#else
    return true;
#endif
}

void main() {
    uint id = gl_GlobalInvocationID.x, level = 0u;
    bool visible = isVisible(spheres[id]);
#ifdef LEVELS
    level = uint(clamp(log2(1.0 + distance(spheres[id].xyz, view.eye) / abs(levelDistance)), 0.0, 3.0));
#endif
    commands[id] = Command(levels[level].x, uint(visible), levels[level].y, int(levels[level].z), id);
    if (visible)
        atomicOr(visibleBits[id / 32u], 1u << (id % 32u));
    else
        atomicAnd(visibleBits[id / 32u], ~(1u << (id % 32u)));
#ifdef COUNT
    uvec4 ballot = subgroupBallot(visible);
    if (subgroupElect())
        atomicAdd(visibleCount, uint(bitCount(ballot.x) + bitCount(ballot.y) + bitCount(ballot.z) + bitCount(ballot.w)));
#endif
}
