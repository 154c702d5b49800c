#version 450
#extension GL_GOOGLE_include_directive : require
// Lights the G-buffer, read as input attachments or sample by sample.
#include "ambient.glsl"
#include "gbuffer.glsl"
#include "lights.glsl"
#include "shadow.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

#ifdef SAMPLES
layout(set = 1, binding = 0) uniform sampler2DMS depthBuffer;
layout(set = 1, binding = 1) uniform sampler2DMS albedoBuffer;
layout(set = 1, binding = 2) uniform sampler2DMS normalBuffer;
#define FETCH(image, i) texelFetch(image, ivec2(gl_FragCoord.xy), i)
#else
#define SAMPLES 1
layout(set = 1, binding = 0, input_attachment_index = 0) uniform subpassInput depthBuffer;
layout(set = 1, binding = 1, input_attachment_index = 1) uniform subpassInput albedoBuffer;
layout(set = 1, binding = 2, input_attachment_index = 2) uniform subpassInput normalBuffer;
#define FETCH(image, i) subpassLoad(image)
#endif

vec3 shadeSample(int i) {
    float depth = FETCH(depthBuffer, i).r;
    if (depth >= 1.0)
        return view.fogColor;
    vec4 normalRoughness = FETCH(normalBuffer, i);
    Surface s = decodeSurface(uv, depth, FETCH(albedoBuffer, i), normalRoughness);
    vec3 color = ambientLight(s) * normalRoughness.a;
    if (dot(s.normal, view.sunDirection) > 0.0)
        color += view.sunColor * sunShadow(s.position) * reflectance(s, view.sunDirection);
#ifdef TILED
    color += shadeMaskedLights(s, tileMask(gl_FragCoord.xy));
#endif
    return color;
}

void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < SAMPLES; i++)
        sum += shadeSample(i);
    result = vec4(sum * view.exposure / float(SAMPLES), 1.0);
}
