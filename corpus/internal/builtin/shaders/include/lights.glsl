// Local lights, and the screen tiles that list them.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "brdf.glsl"

const uint MAX_LIGHTS = 32u;
const uint LIGHT_POINT = 0u, LIGHT_SPOT = 1u, LIGHT_TUBE = 2u;

struct Light {
    vec3 position;
    float range;
    vec3 color;
    uint flags; // the kind is in the low two bits; 3 is an empty slot
    vec3 direction;
    float cosOuter;
};

layout(set = 0, binding = 1, std430) readonly buffer Lights {
    uint lightCount;
    Light lights[MAX_LIGHTS];
};

// One bit per light, for each tile of 16 by 16 pixels.
layout(set = 0, binding = 2, std430) readonly buffer Tiles {
    uint tilesPerRow;
    uint tileMasks[];
};

uint tileMask(vec2 pixel) {
    uvec2 tile = uvec2(pixel) / 16u;
    return tileMasks[tile.y * tilesPerRow + tile.x];
}

float falloff(float distanceSquared, float range) {
    return square(saturate(1.0 - square(distanceSquared / square(range)))) / (distanceSquared + 0.01);
}

vec3 shadeLight(Surface s, Light light) {
    vec3 offset = light.position - s.position;
    float cone = 1.0;
    switch (light.flags & 3u) {
    case LIGHT_TUBE:
        offset -= light.direction * clamp(dot(offset, light.direction), -1.0, 1.0);
        break;
    case LIGHT_SPOT:
        cone = square(saturate((dot(normalize(-offset), light.direction) - light.cosOuter) * 4.0));
        break;
    case LIGHT_POINT:
        break;
    default:
        return vec3(0.0);
    }
    float distanceSquared = dot(offset, offset);
    if (distanceSquared > square(light.range))
        return vec3(0.0);
    return light.color * cone * falloff(distanceSquared, light.range) * reflectance(s, offset * inversesqrt(distanceSquared));
}

vec3 shadeAllLights(Surface s) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < min(lightCount, MAX_LIGHTS); i++)
        sum += shadeLight(s, lights[i]);
    return sum;
}

vec3 shadeMaskedLights(Surface s, uint mask) {
    vec3 sum = vec3(0.0);
    while (mask != 0u) {
        sum += shadeLight(s, lights[findLSB(mask)]);
        mask &= mask - 1u;
    }
    return sum;
}

#endif
