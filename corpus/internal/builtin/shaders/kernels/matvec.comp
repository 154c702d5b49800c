#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// A quantized matrix times a vector. Each wave takes ROWS rows; a block is one
// word of BITS-bit weights, with a half-float scale and offset.

layout(local_size_x = 128) in;
layout(set = 0, binding = 0, std430) readonly buffer Matrix { uvec2 blocks[]; };
layout(set = 0, binding = 1, std430) readonly buffer Vector { float x[]; };
layout(set = 0, binding = 2, std430) writeonly buffer Result { float y[]; };
layout(push_constant) uniform Shape { uint rowStride, batchStride; };
layout(constant_id = 0) const uint BLOCKS_PER_ROW = 128u;

const int WEIGHTS = 32 / BITS;

void main() {
    float sums[ROWS];
    for (int r = 0; r < ROWS; r++)
        sums[r] = 0.0;
    for (uint column = gl_SubgroupInvocationID; column < BLOCKS_PER_ROW; column += gl_SubgroupSize) {
        for (int r = 0; r < ROWS; r++) {
            uint row = (gl_WorkGroupID.x * gl_NumSubgroups + gl_SubgroupID) * ROWS + r;
            uvec2 block = blocks[row * rowStride + column];
            vec2 range = unpackHalf2x16(block.y);
            for (int i = 0; i < WEIGHTS; i++) {
                float weight = float(bitfieldExtract(int(block.x), i * BITS, BITS)) * range.x + range.y;
                sums[r] += weight * x[gl_WorkGroupID.y * batchStride + column * WEIGHTS + i];
            }
        }
    }
    for (int r = 0; r < ROWS; r++) {
        float sum = subgroupAdd(sums[r]);
        if (subgroupElect())
            y[((gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * gl_NumSubgroups + gl_SubgroupID) * ROWS + r] = sum;
    }
}
