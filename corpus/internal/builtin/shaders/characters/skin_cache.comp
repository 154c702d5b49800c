#version 450
// Skins a vertex buffer of any layout once, for every pass that draws it.
layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) readonly buffer Rest { uint rest[]; };
layout(set = 0, binding = 1, std430) readonly buffer Bones { mat3x4 bones[256]; };
layout(set = 0, binding = 2, std430) writeonly buffer Skinned { uvec4 skinned[]; };
layout(push_constant) uniform Mesh { uint vertexCount, stride, normalOffset, skinOffset; };

void main() {
    for (uint n = 0u; n < uint(PER_THREAD); n++) {
        uint vertex = (gl_WorkGroupID.x * uint(PER_THREAD) + n) * 64u + gl_LocalInvocationID.x;
        if (vertex >= vertexCount)
            break;
        uint base = vertex * stride;
        mat3x4 blend = mat3x4(0.0);
        for (uint set = 0u; set < uint(INFLUENCES / 4); set++) {
            uint joints = rest[base + skinOffset + 2u * set];
            vec4 weights = unpackUnorm4x8(rest[base + skinOffset + 2u * set + 1u]);
            for (int i = 0; i < 4; i++)
                blend += bones[bitfieldExtract(joints, 8 * i, 8)] * weights[i];
        }
        vec3 position = vec4(uintBitsToFloat(uvec3(rest[base], rest[base + 1u], rest[base + 2u])), 1.0) * blend;
        uint normal = 0u;
#ifdef NORMALS
        normal = packSnorm4x8(vec4(normalize(vec4(unpackSnorm4x8(rest[base + normalOffset]).xyz, 0.0) * blend), 0.0));
#endif
        skinned[vertex] = uvec4(floatBitsToUint(position), normal);
    }
}
