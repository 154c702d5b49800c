#version 450
// Converts planar video to RGB.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
layout(set = 0, binding = 0) uniform sampler2D planes[3];
layout(push_constant) uniform Format { vec4 toRed, toGreen, toBlue; };

void main() {
#ifdef INTERLEAVED
    vec2 chroma = texture(planes[1], uv).rg;
#else
    vec2 chroma = vec2(texture(planes[1], uv).r, texture(planes[2], uv).r);
#endif
    vec3 ycc = vec3(texture(planes[0], uv).r, chroma);
    vec3 rgb = vec3(dot(toRed.xyz, ycc) + toRed.w, dot(toGreen.xyz, ycc) + toGreen.w, dot(toBlue.xyz, ycc) + toBlue.w);
#ifdef PQ
    vec3 e = pow(clamp(rgb, 1e-6, 1.0), vec3(1.0 / 78.84375));
    rgb = 125.0 * pow(max(e - 0.8359375, 1e-6) / (18.8515625 - 18.6875 * e), vec3(1.0 / 0.1593018));
#endif
    result = vec4(rgb, 1.0);
}
