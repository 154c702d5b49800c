#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// The sum must include the lanes that are discarded after it.
layout(location = 0) in vec2 v;
layout(location = 0) out float total;

void main() {
    total = subgroupAdd(v.x);
    if (v.y < 0.5)
        discard;
}
