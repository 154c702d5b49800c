#version 450
#extension GL_GOOGLE_include_directive : require
// Static meshes.
#include "view.glsl"
#include "math.glsl"

layout(location = 0) in vec3 position;
#ifdef QUANTIZED
layout(location = 1) in uvec2 packedFrame;
#else
layout(location = 1) in vec3 normal;
layout(location = 3) in vec4 tangent;
#endif
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec2 texCoord;
layout(location = 3) out vec4 worldTangent;

#ifdef INSTANCED
layout(set = 2, binding = 0, std430) readonly buffer Instances { mat4 models[]; };
#else
layout(push_constant) uniform Draw { mat4 drawModel; };
#endif

void main() {
#ifdef INSTANCED
    mat4 model = models[gl_InstanceIndex];
#else
    mat4 model = drawModel;
#endif
#ifdef QUANTIZED
    vec3 normal = decodeOctahedral(unpackSnorm2x16(packedFrame.x));
    vec4 tangent = unpackSnorm4x8(packedFrame.y);
#endif
    // The depth pass must arrive at the same position.
    precise vec4 world = model * vec4(position, 1.0);
    precise vec4 clip = view.viewProjection * world;
    gl_Position = clip;
    worldPosition = world.xyz;
    texCoord = uv;
#ifdef NONUNIFORM_SCALE
    worldNormal = transpose(inverse(mat3(model))) * normal;
#else
    worldNormal = mat3(model) * normal;
#endif
#ifdef NORMAL_MAP
    worldTangent = vec4(mat3(model) * tangent.xyz, tangent.w * sign(determinant(mat3(model))));
#endif
}
