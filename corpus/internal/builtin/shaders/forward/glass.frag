#version 450
#extension GL_GOOGLE_include_directive : require
// Refractive surfaces, over a copy of the opaque scene.
#include "ambient.glsl"
#include "material.glsl"
#include "view.glsl"

layout(set = 2, binding = 0) uniform sampler2D scene;
layout(set = 2, binding = 1) uniform samplerCubeArray reflectionProbes;
layout(push_constant) uniform Glass { vec3 absorption; float thickness; float eta; float probeLayer; } glass;
layout(location = 0) out vec4 result;

vec3 transmitted(Surface s, float eta) {
    vec3 exit = s.position + refract(-s.toEye, s.normal, eta) * glass.thickness;
    return textureLod(scene, projectToScreen(view.viewProjection, exit).xy, s.roughness * 6.0).rgb;
}

void main() {
    vec3 normal = materialNormal(texCoord);
    normal = faceforward(normal, worldPosition - view.eye, normal);
    Surface s = makeSurface(worldPosition, normal, view.eye, vec3(0.0), 0.0, material.roughness);
#ifdef DISPERSION
    vec3 behind;
    for (int channel = 0; channel < 3; channel++)
        behind[channel] = transmitted(s, glass.eta - 0.01 * float(channel))[channel];
#else
    vec3 behind = transmitted(s, glass.eta);
#endif
#ifdef ABSORPTION
    behind *= exp(-glass.absorption * glass.thickness);
#endif
    vec3 mirrored = texture(reflectionProbes, vec4(reflect(-s.toEye, normal), glass.probeLayer)).rgb;
    vec3 color = mix(behind, mirrored, fresnel(s.specular, saturate(dot(normal, s.toEye))));
    result = vec4(color + view.sunColor * reflectance(s, view.sunDirection), 1.0);
}
