#version 450
#extension GL_GOOGLE_include_directive : require
// Distant trees: baked views on a card, with the depth that the tree would have.
#include "ambient.glsl"
#include "view.glsl"

layout(location = 0) in vec3 worldPosition;
layout(location = 2) in vec2 texCoord;
layout(location = 0) out vec4 result;
layout(set = 1, binding = 0) uniform sampler2DArray albedoViews;
layout(set = 1, binding = 1) uniform sampler2DArray normalDepthViews;
layout(push_constant) uniform Impostor { float radius; float alphaCutoff; };

vec4 sampleViews(sampler2DArray views, float angle) {
    vec4 texel = texture(views, vec3(texCoord, floor(angle)));
#ifdef BLEND_VIEWS
    texel = mix(texel, texture(views, vec3(texCoord, mod(floor(angle) + 1.0, 16.0))), fract(angle));
#endif
    return texel;
}

void main() {
    vec3 toEye = normalize(view.eye - worldPosition);
    float angle = (atan(toEye.z, toEye.x) / PI + 1.0) * 8.0;
    vec4 albedo = sampleViews(albedoViews, angle), normalDepth = sampleViews(normalDepthViews, angle);
    if (albedo.a < alphaCutoff)
        discard;
    vec3 normal = normalize(normalDepth.xyz * 2.0 - 1.0);
    result = vec4(albedo.rgb * (irradiance(normal) + view.sunColor * saturate(dot(normal, view.sunDirection))), 1.0);
#ifdef DEPTH_OFFSET
    gl_FragDepth = projectToScreen(view.viewProjection, worldPosition + toEye * radius * (normalDepth.a - 0.5)).z;
#endif
}
