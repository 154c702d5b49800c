#version 450
#extension GL_GOOGLE_include_directive : require
// Water with ripples, refraction and foam along the shore.
#include "brdf.glsl"
#include "view.glsl"

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 0) out vec4 result;
layout(set = 2, binding = 0) uniform sampler2D ripples;
layout(set = 2, binding = 1) uniform sampler2D scene;
layout(set = 2, binding = 2) uniform sampler2D depthBuffer;
layout(set = 2, binding = 3) uniform samplerCube sky;
layout(push_constant) uniform Water { vec3 extinction; float distortion; vec3 deepColor; vec2 flow; } water;

void main() {
    vec3 a = texture(ripples, worldPosition.xz * 0.3 + water.flow * view.time).xyz;
    vec3 b = texture(ripples, worldPosition.zx * 0.7 - water.flow * view.time, -0.5).xyz;
    vec3 normal = normalize(worldNormal + vec3(a.x + b.x - 1.0, 0.0, a.y + b.y - 1.0));
    Surface s = makeSurface(worldPosition, normal, view.eye, vec3(0.0), 0.0, 0.08);
    vec2 screen = gl_FragCoord.xy * view.texelSize;
    float depth = max(linearDepth(texture(depthBuffer, screen).r) - linearDepth(gl_FragCoord.z), 0.0);
    vec3 below = water.deepColor;
#ifdef REFRACTION
    below = mix(below, texture(scene, screen + normal.xz * water.distortion * saturate(depth)).rgb, exp(-water.extinction * depth));
#endif
    vec3 color = mix(below, texture(sky, reflect(-s.toEye, normal)).rgb, fresnel(vec3(0.02), saturate(dot(normal, s.toEye))));
    color += view.sunColor * reflectance(s, view.sunDirection);
#ifdef FOAM
    color = mix(color, view.sunColor, smoothstep(0.0, 0.3, a.z * b.z - depth));
#endif
#ifdef FOG
    color = applyFog(color, worldPosition);
#endif
    result = vec4(color, saturate(depth * 8.0));
}
