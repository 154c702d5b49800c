#version 450
// Gradients with up to eight stops.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
layout(set = 0, binding = 0) uniform Gradient { vec4 colors[8]; float stops[8]; vec2 start, end; int count; uint spread; };

void main() {
    vec2 p = uv - start, axis = end - start;
#if defined(RADIAL)
    float t = length(p) / length(axis);
#elif defined(CONIC)
    float t = degrees(atan(p.y, p.x)) / 360.0 + 0.5;
#else
    float t = dot(p, axis) / dot(axis, axis);
#endif
#ifdef SPREAD
    switch (spread & 3u) {
    case 1u: t = fract(t); break;
    case 2u: t = abs(t - 2.0 * roundEven(0.5 * t)); break;
    }
#endif
    int last = clamp(count, 2, 8) - 1, i = 1;
    while (i < last && stops[i] < t)
        i++;
    result = mix(colors[i - 1], colors[i], clamp((t - stops[i - 1]) / max(stops[i] - stops[i - 1], 1e-5), 0.0, 1.0));
}
