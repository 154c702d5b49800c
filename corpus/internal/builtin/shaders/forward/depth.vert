#version 450
#extension GL_GOOGLE_include_directive : require
// Positions for the depth pass and for shadow maps.
#include "view.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 4) in mat3x4 instanceRows;
layout(location = 2) out vec2 texCoord;
layout(push_constant) uniform Draw { mat4 model; float normalBias; };

void main() {
    vec3 local = position;
#ifdef NORMAL_BIAS
    local -= normal * normalBias;
#endif
#ifdef INSTANCED
    precise vec4 world = vec4(vec4(local, 1.0) * instanceRows, 1.0);
#else
    precise vec4 world = model * vec4(local, 1.0);
#endif
    precise vec4 clip = view.viewProjection * world;
    gl_Position = clip;
#ifdef ALPHA_TEST
    texCoord = uv;
#endif
}
