#version 450
#extension GL_GOOGLE_include_directive : require
// One direction of a Gaussian blur, optionally kept within depth edges.
#include "fullscreen.glsl"

layout(set = 1, binding = 1) uniform sampler2D depthBuffer;
layout(push_constant) uniform Blur { vec2 stride; float sharpness; };

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        vec2 at = uv + stride * float(i);
        float weight = exp(-2.0 * float(i * i) / float(RADIUS * RADIUS));
#ifdef BILATERAL
        weight /= 1.0 + sharpness * abs(texture(depthBuffer, at).r - texture(depthBuffer, uv).r);
#endif
        sum += texture(source, at) * weight;
        total += weight;
    }
    result = sum / total;
}
