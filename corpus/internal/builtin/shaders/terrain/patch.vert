#version 450
#extension GL_GOOGLE_include_directive : require
// A patch of a height field, with no vertex buffer.
#include "noise.glsl"
#include "view.glsl"

layout(set = 1, binding = 0) uniform sampler2D heightMap;
layout(set = 1, binding = 1, std430) readonly buffer Patches { vec4 patches[]; }; // corner, cell size, mip level
layout(push_constant) uniform Terrain { float uvScale; float heightScale; };
layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;

void main() {
    vec4 tile = patches[gl_InstanceIndex];
    vec2 grid = vec2(gl_VertexIndex % 33, gl_VertexIndex / 33);
#ifdef GEOMORPH
    float range = distance(tile.xy + grid * tile.z, view.eye.xz) / (tile.z * 64.0);
    grid -= mod(grid, 2.0) * clamp(range * 4.0 - 3.0, 0.0, 1.0);
#endif
    vec2 xz = tile.xy + grid * tile.z, uv = xz * uvScale;
    float height = textureLod(heightMap, uv, tile.w).r * heightScale;
#ifdef DETAIL_OCTAVES
    height += 0.2 * fractalNoise(xz, DETAIL_OCTAVES);
#endif
#ifdef NORMALS
    float dx = textureLodOffset(heightMap, uv, tile.w, ivec2(-1, 0)).r - textureLodOffset(heightMap, uv, tile.w, ivec2(1, 0)).r;
    float dz = textureLodOffset(heightMap, uv, tile.w, ivec2(0, -1)).r - textureLodOffset(heightMap, uv, tile.w, ivec2(0, 1)).r;
    worldNormal = normalize(vec3(dx * heightScale, 2.0 * tile.z, dz * heightScale));
#endif
    worldPosition = vec3(xz.x, height, xz.y);
    gl_Position = view.viewProjection * vec4(worldPosition, 1.0);
}
