#version 450
#extension GL_GOOGLE_include_directive : require
// Expands each particle to a quad.
#include "particle.glsl"
#include "view.glsl"

layout(set = 1, binding = 0, std430) readonly buffer Particles { Particle particles[]; };
layout(set = 1, binding = 1) uniform sampler1D colorOverLife;
layout(location = 0) out vec3 uvFrame;
layout(location = 1) out vec4 tint;
layout(location = 2) out vec3 worldPosition;

const vec2 corners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));

void main() {
    Particle p = particles[gl_VertexIndex / 6];
    vec2 corner = corners[gl_VertexIndex % 6];
    float life = clamp(p.age / p.lifetime, 0.0, 1.0);
    uvFrame = vec3(corner * 0.5 + 0.5, life * 15.0);
    tint = unpackUnorm4x8(p.color);
#ifdef COLOR_CURVE
    tint *= textureLod(colorOverLife, life, 0.0);
#endif
#if defined(STRETCH)
    vec3 side = normalize(cross(p.velocity, view.eye - p.position));
    worldPosition = p.position + side * corner.x * p.size + p.velocity * corner.y * 0.03;
#else
#if defined(SPIN)
    float s = sin(p.angle + p.age), c = cos(p.angle + p.age);
    corner = mat2(c, s, -s, c) * corner;
#endif
    worldPosition = p.position + vec3(corner * p.size, 0.0) * mat3(view.worldToView);
#endif
    gl_Position = view.viewProjection * vec4(worldPosition, 1.0);
}
