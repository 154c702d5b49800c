#version 450
#extension GL_GOOGLE_include_directive : require
// Gizmos, signs and other surfaces that take no light.
#include "material.glsl"
#include "view.glsl"

layout(location = 4) in vec4 vertexColor;
layout(location = 0) out vec4 result;

void main() {
    result = material.baseColor;
#ifdef TEXTURED
    result *= SAMPLE(albedoMap, texCoord);
#endif
#ifdef VERTEX_COLOR
    result *= vertexColor;
#endif
#ifdef FOG
    result.rgb = applyFog(result.rgb, worldPosition);
#endif
}
