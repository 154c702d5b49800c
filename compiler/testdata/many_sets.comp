#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 16) in;
layout(push_constant) uniform Constants { vec4 weights[8]; } push;
layout(set = 0, binding = 0) buffer Data { vec4 values[]; } data;
layout(set = 5, binding = 2) uniform texture2D images[];
layout(set = 7, binding = 0) uniform sampler samplers[4];

void main() {
    uint i = gl_LocalInvocationID.x;
    vec4 texel = textureLod(nonuniformEXT(sampler2D(images[nonuniformEXT(i % 5)], samplers[nonuniformEXT(i & 3)])), data.values[i].xy, 1.0);
    for (int k = 0; k < 8; k++)
        texel = texel * push.weights[k] + push.weights[(i + k) & 7];
    data.values[i] = texel;
}
