#version 450
#extension GL_GOOGLE_include_directive : require
// One local light, drawn as its bounding volume.
#include "gbuffer.glsl"
#include "lights.glsl"

layout(location = 0) flat in uint lightIndex;
layout(location = 0) out vec4 result;
layout(set = 1, binding = 0) uniform sampler2D depthBuffer;
layout(set = 1, binding = 1) uniform sampler2D albedoBuffer;
layout(set = 1, binding = 2) uniform sampler2D normalBuffer;
layout(set = 1, binding = 3) uniform samplerCubeShadow pointShadow;
layout(set = 1, binding = 4) uniform sampler2DShadow spotShadow;
layout(set = 1, binding = 5) uniform sampler2D cookie;
layout(push_constant) uniform Projector { mat4 worldToLight; };

void main() {
    vec2 uv = gl_FragCoord.xy * view.texelSize;
    Surface s = decodeSurface(uv, texture(depthBuffer, uv).r, texture(albedoBuffer, uv), texture(normalBuffer, uv));
    Light light = lights[lightIndex % MAX_LIGHTS];
    vec3 color = shadeLight(s, light);
    vec4 projected = worldToLight * vec4(s.position, 1.0);
#if defined(POINT_SHADOW)
    vec3 ray = s.position - light.position;
    color *= texture(pointShadow, vec4(ray, length(ray) / light.range));
#elif defined(SPOT_SHADOW)
    color *= textureProj(spotShadow, projected);
#elif defined(GATHER_SHADOW)
    color *= dot(textureGather(spotShadow, projected.xy / projected.w, projected.z / projected.w), vec4(0.25));
#endif
#ifdef COOKIE
    color *= textureProj(cookie, projected.xyw).rgb;
#endif
    result = vec4(color, 0.0);
}
