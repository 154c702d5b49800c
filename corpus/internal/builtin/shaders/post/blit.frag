#version 450
#extension GL_GOOGLE_include_directive : require
// Copies an image.
#include "fullscreen.glsl"
#include "math.glsl"

void main() {
    result = texture(source, uv);
#ifdef SWAP_RED_BLUE
    result = result.bgra;
#endif
#ifdef SRGB
    result.rgb = linearToSrgb(result.rgb);
#endif
}
