#version 450
// Ground from a virtual texture, which reports the pages that it needs.
layout(early_fragment_tests) in;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
layout(set = 1, binding = 0) uniform usampler2D pageTable;
layout(set = 1, binding = 1) uniform sampler2D pageCache;
layout(set = 1, binding = 2, r32ui) uniform uimage2D wantedLevels;

vec4 sampleLevel(int level) {
    ivec2 pages = textureSize(pageTable, level);
    uvec4 page = texelFetch(pageTable, min(ivec2(fract(uv) * vec2(pages)), pages - 1), level);
    vec2 inside = fract(ldexp(uv, ivec2(8 - int(page.z & 7u))));
    return textureLod(pageCache, (vec2(page.xy & 31u) + (inside * 120.0 + 4.0) / 128.0) / 32.0, 0.0);
}

void main() {
    float last = float(textureQueryLevels(pageTable) - 1);
    float lod = clamp(textureQueryLod(pageTable, uv).y + 7.0, 0.0, last);
    result = sampleLevel(int(lod));
#ifdef TRILINEAR
    result = mix(result, sampleLevel(int(ceil(lod))), fract(lod));
#endif
#ifdef FEEDBACK
    if (((uint(gl_FragCoord.x) | uint(gl_FragCoord.y)) & 3u) == 0u)
        imageAtomicOr(wantedLevels, ivec2(fract(uv) * vec2(imageSize(wantedLevels))), 1u << uint(lod));
#endif
}
