#version 450
#extension GL_GOOGLE_include_directive : require
// Morph targets, then linear or dual-quaternion skinning.
#include "math.glsl"
#include "view.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uvec4 joints;
layout(location = 4) in vec4 weights;
layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec2 texCoord;
layout(location = 4) out vec3 previousPosition;

#ifdef DUAL_QUATERNION
#define Bone mat2x4
#else
#define Bone mat3x4
#endif
layout(set = 2, binding = 0) uniform Skeleton { Bone bones[2][64]; }; // this frame, and the last
layout(set = 2, binding = 1) uniform samplerBuffer morphDeltas;
layout(push_constant) uniform Morph { int vertexCount; float morphWeights[8]; };

Bone blendBones(int frame) {
    Bone sum = bones[frame][joints.x & 63u] * weights.x;
    for (int i = 1; i < INFLUENCES; i++) {
        Bone bone = bones[frame][joints[i] & 63u];
#ifdef DUAL_QUATERNION
        if (dot(bone[0], sum[0]) < 0.0)
            bone = -bone;
#endif
        sum += bone * weights[i];
    }
#ifdef DUAL_QUATERNION
    sum /= length(sum[0]);
#endif
    return sum;
}

vec3 transform(Bone b, vec4 v) {
#ifdef DUAL_QUATERNION
    return rotate(b[0], v.xyz) + 2.0 * v.w * (b[0].w * b[1].xyz - b[1].w * b[0].xyz + cross(b[0].xyz, b[1].xyz));
#else
    return v * b;
#endif
}

void main() {
    vec3 p = position, n = normal;
#ifdef MORPHS
    for (int i = 0; i < MORPHS; i++) {
        if (morphWeights[i] <= 0.0)
            continue;
        int at = 2 * (i * vertexCount + gl_VertexIndex);
        p += morphWeights[i] * texelFetch(morphDeltas, at).xyz;
        n += morphWeights[i] * texelFetch(morphDeltas, at + 1).xyz;
    }
#endif
    Bone bone = blendBones(0);
    worldPosition = transform(bone, vec4(p, 1.0));
    worldNormal = normalize(transform(bone, vec4(n, 0.0)));
    texCoord = uv;
#ifdef VELOCITY
    previousPosition = transform(blendBones(1), vec4(p, 1.0));
#endif
    gl_Position = view.viewProjection * vec4(worldPosition, 1.0);
}
