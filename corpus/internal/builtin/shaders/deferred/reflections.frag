#version 450
#extension GL_GOOGLE_include_directive : require
// Screen-space reflections.
#include "fullscreen.glsl"
#include "gbuffer.glsl"
#include "noise.glsl"

layout(set = 1, binding = 1) uniform sampler2D depthBuffer;
layout(set = 1, binding = 2) uniform sampler2D albedoBuffer;
layout(set = 1, binding = 3) uniform sampler2D normalBuffer;

bool behindScene(vec3 p) { return p.z > textureLod(depthBuffer, p.xy, 0.0).r; }

bool march(inout vec3 p, vec3 stride) {
    for (int i = 0; i < STEPS; i++) {
        p += stride;
        if (p.xy != clamp(p.xy, 0.0, 1.0))
            return false;
        if (!behindScene(p))
            continue;
#ifdef REFINE
        for (int j = 0; j < 4; j++) {
            stride *= 0.5;
            p += behindScene(p) ? -stride : stride;
        }
#endif
        return true;
    }
    return false;
}

void main() {
    float depth = texture(depthBuffer, uv).r;
    Surface s = decodeSurface(uv, depth, texture(albedoBuffer, uv), texture(normalBuffer, uv));
    result = vec4(0.0);
    if (s.roughness > 0.8)
        return;
#ifdef GLOSSY
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    s.normal = basisAround(s.normal) * sampleGgx(vec2(pixelNoise(pixel, view.frame), pixelNoise(pixel, ~view.frame)), square(s.roughness));
#endif
    vec3 p = vec3(uv, depth);
    vec3 end = projectToScreen(view.viewProjection, s.position + reflect(-s.toEye, s.normal) * 8.0);
    if (march(p, (end - p) / float(STEPS))) {
        vec2 edge = smoothstep(0.0, 0.1, min(p.xy, 1.0 - p.xy));
        result = vec4(textureLod(source, p.xy, s.roughness * 4.0).rgb * fresnel(s.specular, saturate(dot(s.normal, s.toEye))), edge.x * edge.y);
    }
}
