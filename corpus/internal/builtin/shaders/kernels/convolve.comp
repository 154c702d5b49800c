#version 450
// A convolution layer over feature maps in buffers, four output channels a thread.

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, std430) readonly buffer Source { vec4 source[]; };
layout(set = 0, binding = 1, std430) readonly buffer Weights { mat4 weights[]; };
layout(set = 0, binding = 2, std430) writeonly buffer Target { vec4 target[]; };
layout(push_constant) uniform Shape { uint rowStride, planeStride, planes; };

void main() {
    uvec3 id = gl_GlobalInvocationID;
    vec4 sum = vec4(0.0);
    for (uint plane = 0u; plane < min(planes, 4u); plane++) {
        for (uint y = 0u; y < WIDTH; y++) {
            for (uint x = 0u; x < WIDTH; x++) {
                uint at = plane * planeStride + (id.y * STRIDE + y) * rowStride + id.x * STRIDE + x;
                sum += weights[((gl_WorkGroupID.z * planes + plane) * WIDTH + y) * WIDTH + x] * source[at];
            }
        }
    }
#ifdef SILU
    sum /= 1.0 + exp(-sum);
#endif
    uvec2 size = gl_NumWorkGroups.xy * 8u;
    target[(id.z * size.y + id.y) * size.x + id.x] = sum;
}
