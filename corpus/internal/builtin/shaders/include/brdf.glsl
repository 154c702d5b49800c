// Microfacet reflectance, with optional CLEAR_COAT and SHEEN lobes.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#include "math.glsl"

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 toEye;
    vec3 diffuse;
    vec3 specular;
    float roughness;
};

Surface makeSurface(vec3 position, vec3 normal, vec3 eye, vec3 albedo, float metallic, float roughness) {
    return Surface(position, normal, normalize(eye - position), albedo * (1.0 - metallic),
                   mix(vec3(0.04), albedo, metallic), clamp(roughness, 0.05, 1.0));
}

float distributionGgx(float nh, float alpha) {
    float a2 = alpha * alpha;
    return a2 / (PI * square(nh * nh * (a2 - 1.0) + 1.0));
}

float visibilitySmith(float nv, float nl, float alpha) {
    return 0.5 / max(mix(2.0 * nl * nv, nl + nv, alpha), 1e-4);
}

vec3 fresnel(vec3 f0, float vh) {
    float m = 1.0 - vh;
    return f0 + (1.0 - f0) * (square(m * m) * m);
}

vec3 sampleGgx(vec2 u, float alpha) {
    float cosine = sqrt((1.0 - u.y) / (1.0 + (alpha * alpha - 1.0) * u.y));
    float sine = sqrt(saturate(1.0 - cosine * cosine));
    return vec3(sine * cos(2.0 * PI * u.x), sine * sin(2.0 * PI * u.x), cosine);
}

vec3 reflectance(Surface s, vec3 toLight) {
    vec3 h = normalize(s.toEye + toLight);
    float nl = saturate(dot(s.normal, toLight));
    float nv = abs(dot(s.normal, s.toEye)) + 1e-4;
    float nh = saturate(dot(s.normal, h));
    float vh = saturate(dot(s.toEye, h));
    float alpha = square(s.roughness);
    vec3 color = s.diffuse / PI + fresnel(s.specular, vh) * (distributionGgx(nh, alpha) * visibilitySmith(nv, nl, alpha));
#ifdef SHEEN
    color += sqrt(max(s.diffuse, 0.0)) * (2.0 + 1.0 / alpha) * pow(max(1.0 - nh * nh, 1e-3), 0.5 / alpha) / (8.0 * PI);
#endif
#ifdef CLEAR_COAT
    float coat = fresnel(vec3(0.04), vh).x;
    color = color * (1.0 - coat) + coat * distributionGgx(nh, 0.1) * 0.25 / max(vh * vh, 1e-3);
#endif
    return color * nl;
}

#endif
