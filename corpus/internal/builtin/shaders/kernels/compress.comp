#version 450
// Encodes 4 by 4 texels as one BC1 block.

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1, rg32ui) writeonly uniform uimage2D target;

uint pack565(vec3 c) {
    uvec3 q = uvec3(round(clamp(c, 0.0, 1.0) * vec3(31.0, 63.0, 31.0)));
    return q.r << 11 | q.g << 5 | q.b;
}

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    vec3 texels[16], low = vec3(1.0), high = vec3(0.0);
    for (int i = 0; i < 16; i++) {
        texels[i] = texelFetch(source, block * 4 + ivec2(i & 3, i >> 2), 0).rgb;
        low = min(low, texels[i]);
        high = max(high, texels[i]);
    }
#ifdef INSET
    vec3 inset = (high - low) / 16.0;
    low += inset;
    high -= inset;
#endif
    vec3 axis = high - low;
    uint selectors = 0u;
    for (int i = 0; i < 16; i++) {
        int level = int(clamp(3.0 * dot(texels[i] - low, axis) / max(dot(axis, axis), 1e-6) + 0.5, 0.0, 3.0));
        selectors = bitfieldInsert(selectors, 0x2du >> (2 * level), 2 * i, 2);
    }
    imageStore(target, block, uvec4(pack565(high) | pack565(low) << 16, selectors, 0u, 0u));
}
