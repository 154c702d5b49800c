#version 450
// Every instruction that a comment names must be charged to a line that names it.
layout(local_size_x = 128) in;
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) buffer Data { float items[]; };
layout(binding = 2) uniform Shape { uint count; };
shared float tile[128];

float wave(float x) {
    return sin(x); // want v_sin_f32
}

void main() {
    uint lane = gl_LocalInvocationID.x;
    float kept = items[lane]; // want buffer_load_dword
    tile[lane] = sqrt(kept); // want ds_write v_sqrt_f32
    barrier(); // want s_barrier
    float sum = 0.0;
    for (uint i = 0u; i < count; i++) { // want s_buffer_load_dword s_cbranch_scc
        vec4 texel = textureLod(image, vec2(sum, i), 0.0); // want image_sample v_cvt_f32_u32
        sum += wave(dot(texel, texel.wxyz));
    }
    if (sum > kept) { // want s_and_saveexec s_cbranch_execz
        float other = tile[127u - lane]; // want ds_read
        items[lane] = exp2(other) * wave(kept); // want buffer_store_dword v_exp_f32
    }
}
