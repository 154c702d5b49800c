#version 450
#extension GL_EXT_control_flow_attributes : require
// Diffuses FIELDS quantities over a grid, marching up a column of cells.

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, std430) readonly buffer Source { float source[]; }; // with a border of one cell
layout(set = 0, binding = 1, std430) writeonly buffer Target { float target[]; };
layout(push_constant) uniform Grid { uint layers; float rates[FIELDS]; };

uint cellAt(uint field, uint z, int dx, int dy) {
    uvec2 size = gl_NumWorkGroups.xy * 8u + 2u;
    uvec2 p = gl_WorkGroupID.xy * 8u + gl_LocalInvocationID.xy + uvec2(1 + dx, 1 + dy);
    return z * FIELDS * size.x * size.y + ((field * size.y + p.y) * size.x + p.x);
}

void main() {
    for (uint z = 1u; z <= min(layers, 4u); z++) {
        [[unroll]] for (uint f = 0u; f < FIELDS; f++) {
            float center = source[cellAt(f, z, 0, 0)];
            float around = source[cellAt(f, z, -1, 0)] + source[cellAt(f, z, 1, 0)]
                         + source[cellAt(f, z, 0, -1)] + source[cellAt(f, z, 0, 1)]
                         + source[cellAt(f, z - 1u, 0, 0)] + source[cellAt(f, z + 1u, 0, 0)];
            target[cellAt(f, z, 0, 0)] = center + rates[f] * (around - 6.0 * center);
        }
    }
}
