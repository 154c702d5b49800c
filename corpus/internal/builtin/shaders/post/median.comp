#version 450
// A median filter that sorts its whole window in registers.
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, rgba16f) readonly uniform image2D source;
layout(set = 0, binding = 1, rgba16f) writeonly uniform image2D target;

const int TAPS = WIDTH * WIDTH;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), last = imageSize(source) - 1;
    vec3 window[TAPS];
    [[unroll]] for (int i = 0; i < TAPS; i++)
        window[i] = imageLoad(source, clamp(pixel + ivec2(i % WIDTH, i / WIDTH) - WIDTH / 2, ivec2(0), last)).rgb;
    [[unroll]] for (int i = 0; i <= TAPS / 2; i++) {
        [[unroll]] for (int j = i + 1; j < TAPS; j++) {
            vec3 low = min(window[i], window[j]);
            window[j] = max(window[i], window[j]);
            window[i] = low;
        }
    }
    imageStore(target, pixel, vec4(window[TAPS / 2], 1.0));
}
