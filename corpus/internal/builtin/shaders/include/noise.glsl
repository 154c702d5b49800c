// Hashes, random numbers and value noise.
#ifndef NOISE_GLSL
#define NOISE_GLSL

uint hash(uint x) {
    x = (x ^ (x >> 15)) * 0x2c9277b5u;
    x = (x ^ (x >> 13)) * 0x9e3779b1u;
    return x ^ (x >> 16);
}

float unitFloat(uint bits) { return uintBitsToFloat(0x3f800000u | (bits >> 9)) - 1.0; }

float random(inout uint state) {
    state = hash(state + 0x632be5abu);
    return unitFloat(state);
}

float pixelNoise(uvec2 pixel, uint frame) { return unitFloat(hash(pixel.x + 4099u * pixel.y + 65537u * frame)); }

vec2 hammersley(uint i, uint count) {
    return vec2(float(i) / float(count), float(bitfieldReverse(i)) / 4294967296.0);
}

float lattice(ivec2 p) { return unitFloat(hash(uint(p.x * 7919 + p.y * 104729))); }

float valueNoise(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 t = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(lattice(cell), lattice(cell + ivec2(1, 0)), t.x),
               mix(lattice(cell + ivec2(0, 1)), lattice(cell + 1), t.x), t.y);
}

float fractalNoise(vec2 p, int octaves) {
    float sum = 0.0, amplitude = 0.5;
    for (int i = 0; i < octaves; i++) {
        sum += amplitude * valueNoise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
        amplitude *= 0.5;
    }
    return sum;
}

#endif
