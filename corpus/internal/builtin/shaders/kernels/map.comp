#version 450
// Element-wise work on a buffer: fill it, or combine pairs from another.

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) readonly buffer Source { uvec2 source[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Target { uint target[]; };
layout(push_constant) uniform Job { uint count, value; };

void main() {
    uint i = gl_GlobalInvocationID.x;
#ifdef BOUNDED
    if (i >= count)
        return;
#endif
#if defined(TO_HALF)
    target[i] = packHalf2x16(uintBitsToFloat(source[i]));
#elif defined(REMAINDER)
    target[i] = source[i].x % max(source[i].y, 1u);
#else
    target[i] = value;
#endif
}
