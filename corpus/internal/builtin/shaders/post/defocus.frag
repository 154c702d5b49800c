#version 450
#extension GL_GOOGLE_include_directive : require
// Depth of field, gathered along a spiral. Alpha holds the circle of confusion.
#include "fullscreen.glsl"
#include "math.glsl"

layout(push_constant) uniform Lens { vec2 maxRadius; float blades; };

void main() {
    vec4 center = texture(source, uv), sum = vec4(center.rgb, 1.0);
    for (int i = 1; i <= TAPS; i++) {
        float radius = sqrt(float(i) / float(TAPS)), angle = 2.39996 * float(i);
#ifdef POLYGON
        float sector = 2.0 * PI / max(round(blades), 3.0);
        radius *= cos(0.5 * sector) / cos(mod(angle, sector) - 0.5 * sector);
#endif
        vec4 tap = textureLod(source, uv + vec2(cos(angle), sin(angle)) * radius * maxRadius, 0.0);
        sum += vec4(tap.rgb, 1.0) * saturate((min(tap.a, 2.0 * center.a) - radius) * 8.0 + 1.0);
    }
    result = vec4(sum.rgb / sum.a, center.a);
}
