#version 450
#extension GL_GOOGLE_include_directive : require
// Instanced trees and grass in the wind.
#include "math.glsl"
#include "wind.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 stiffness; // trunk, leaf edge, leaf phase
layout(location = 4) in vec4 rootAndScale;
layout(location = 5) in vec4 orientation;
layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec2 texCoord;
layout(location = 4) flat out float fade;

void main() {
    vec3 root = rootAndScale.xyz;
#ifdef BILLBOARD
    vec3 n = normalize(vec3(view.eye.x - root.x, 0.0, view.eye.z - root.z));
    vec3 local = vec3(n.z * position.x, position.y, -n.x * position.x) * rootAndScale.w;
#else
    vec3 n = rotate(orientation, normal);
    vec3 local = rotate(orientation, position) * rootAndScale.w;
#endif
#ifdef SWAY
    local = normalize(local + sway(root, square(stiffness.x))) * length(local);
#endif
#ifdef FLUTTER
    vec2 wave = abs(fract((view.time + stiffness.z) * vec2(1.9, 0.7)) * 2.0 - 1.0);
    local += n * dot(smoothstep(0.0, 1.0, wave) - 0.5, vec2(0.05, 0.1)) * stiffness.y;
#endif
    vec3 world = root + local;
#ifdef BENDERS
    world = pushAside(world, stiffness.x);
#endif
    worldPosition = world;
    worldNormal = n;
    texCoord = uv;
    fade = saturate(4.0 - 4.0 * distance(root, view.eye) / view.far);
    gl_Position = view.viewProjection * vec4(world, 1.0);
}
