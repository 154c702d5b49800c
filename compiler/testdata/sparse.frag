#version 450
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) uniform sampler2D pages;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
    vec4 a, b, c;
    bool sampled = sparseTexelsResidentARB(sparseTextureARB(pages, uv, a));
    bool gathered = sparseTexelsResidentARB(sparseTextureGatherARB(pages, uv, b, 1));
    bool fetched = sparseTexelsResidentARB(sparseTexelFetchARB(pages, ivec2(gl_FragCoord.xy), 1, c));
    result = (sampled ? a : vec4(1.0)) + (gathered ? b : vec4(2.0)) + (fetched ? c : vec4(4.0));
}
