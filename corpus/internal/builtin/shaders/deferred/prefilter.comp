#version 450
#extension GL_GOOGLE_include_directive : require
// Convolves an environment map with the GGX lobe of one roughness.
#include "brdf.glsl"
#include "noise.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, rgba16f) writeonly uniform imageCube target;
#ifdef PANORAMA
layout(set = 0, binding = 1) uniform sampler2D environment;
#else
layout(set = 0, binding = 1) uniform samplerCube environment;
#endif
layout(push_constant) uniform Level { float roughness; float texelSolidAngle; };

vec3 faceDirection(uint face, vec2 p) {
    switch (face) {
    case 0u: return vec3(1.0, -p.y, -p.x);
    case 1u: return vec3(-1.0, -p.y, p.x);
    case 2u: return vec3(p.x, 1.0, p.y);
    case 3u: return vec3(p.x, -1.0, -p.y);
    case 4u: return vec3(p.x, -p.y, 1.0);
    default: return vec3(-p, -1.0);
    }
}

vec3 radiance(vec3 d, float lod) {
#ifdef PANORAMA
    return textureLod(environment, vec2(atan(d.z, d.x) / (2.0 * PI) + 0.5, acos(clamp(d.y, -1.0, 1.0)) / PI), lod).rgb;
#else
    return textureLod(environment, d, lod).rgb;
#endif
}

void main() {
    uvec3 id = gl_GlobalInvocationID;
    vec3 n = normalize(faceDirection(id.z, (vec2(id.xy) + 0.5) / vec2(imageSize(target)) * 2.0 - 1.0));
    mat3 basis = basisAround(n);
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < uint(TAPS); i++) {
        vec3 h = sampleGgx(hammersley(i, uint(TAPS)), square(roughness));
        vec3 l = reflect(-n, basis * h);
        float nl = dot(n, l);
        if (nl > 0.0) {
            float solidAngle = 4.0 / (float(TAPS) * distributionGgx(h.z, square(roughness)));
            sum += vec4(radiance(l, max(0.5 * log2(solidAngle / texelSolidAngle), 0.0)), 1.0) * nl;
        }
    }
    imageStore(target, ivec3(id), sum / max(sum.a, 1e-4));
}
