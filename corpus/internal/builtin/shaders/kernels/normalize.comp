#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Softmax or RMS normalization of one row per wave.

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) buffer Rows { float values[]; };
layout(set = 0, binding = 1, std430) readonly buffer Weights { float weights[]; };
layout(constant_id = 0) const uint COLUMNS = 256u;

#define EACH_COLUMN(i) for (uint i = gl_SubgroupInvocationID; i < COLUMNS; i += gl_SubgroupSize)

void main() {
    uint row = (gl_WorkGroupID.x * gl_NumSubgroups + gl_SubgroupID) * COLUMNS;
    float sum = 0.0;
#ifdef SOFTMAX
    float peak = -3e38;
    EACH_COLUMN(i) peak = max(peak, values[row + i]);
    peak = subgroupMax(peak);
    EACH_COLUMN(i) sum += exp(values[row + i] - peak);
    float scale = 1.0 / subgroupAdd(sum);
    EACH_COLUMN(i) values[row + i] = exp(values[row + i] - peak) * scale;
#else
    EACH_COLUMN(i) sum += values[row + i] * values[row + i];
    float scale = inversesqrt(subgroupAdd(sum) / float(COLUMNS) + 1e-6);
    EACH_COLUMN(i) values[row + i] *= scale * weights[i];
#endif
}
