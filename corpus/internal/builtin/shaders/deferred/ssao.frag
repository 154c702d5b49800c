#version 450
#extension GL_GOOGLE_include_directive : require
// Ambient occlusion from the depth buffer.
#include "fullscreen.glsl"
#include "math.glsl"
#include "noise.glsl"
#include "view.glsl"

layout(set = 1, binding = 1) uniform sampler2D normalBuffer;
layout(set = 1, binding = 2) uniform Kernel { vec4 offsets[TAPS]; float radius; float power; };

void main() {
    vec3 center = worldFromDepth(uv, texture(source, uv).r);
#ifdef DEPTH_NORMALS
    vec3 normal = normalize(cross(dFdyCoarse(center), dFdxCoarse(center)));
#else
    vec3 normal = decodeOctahedral(texture(normalBuffer, uv).xy * 2.0 - 1.0);
#endif
    mat3 basis = basisAround(normal);
    float jitter = 0.5 + pixelNoise(uvec2(gl_FragCoord.xy), view.frame);
    vec4 open = vec4(0.0);
    for (int i = 0; i < TAPS; i++) {
        vec3 direction = basis * offsets[i].xyz;
        vec3 tap = projectToScreen(view.viewProjection, center + direction * radius * jitter);
        float gap = linearDepth(tap.z) - linearDepth(textureLod(source, tap.xy, 0.0).r);
        if (gap < 0.02 || gap > radius)
            open += vec4(direction, 1.0);
    }
    result = vec4(pow(open.w / float(TAPS), power));
#ifdef BENT_NORMAL
    result.yz = encodeOctahedral(normalize(open.xyz + normal * 0.01));
#endif
}
