#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Copies between every kind of memory, laid out by RULE with matrices in ORDER.

struct Leaf { uint8_t byte; vec3 three; float16_t half_; i16vec3 shorts; double wide; };
struct Record {
    float one; vec2 two; ivec3 three; uint list[3];
    mat2x3 tall; mat4x2 flat_[2]; Leaf leaves[2]; u64vec2 longs; bool flag; vec2 grid[2][3];
};

layout(local_size_x = 2, local_size_y = 2, local_size_z = 2) in;
layout(set = 0, binding = 0, RULE, ORDER) uniform Constants { float first; Record constants[4]; };
layout(set = 0, binding = 2, RULE, ORDER) readonly buffer Source { uint picks[8]; Record source[8]; };
layout(set = 1, binding = 1, RULE, ORDER) buffer Whole { Record whole[3][8]; };
layout(set = 1, binding = 3, RULE, ORDER) buffer Parts { layout(offset = 32) mat3 matrices[8]; vec3 tail[]; };
layout(push_constant, ORDER) uniform Push { layout(offset = 16) mat2x3 pushed; float scales[4]; };

shared bool flags[8];
shared Record staged[8];

void main() {
    uint me = gl_LocalInvocationIndex, pick = picks[me];
    uvec3 id = gl_GlobalInvocationID;
    staged[me] = source[id.x * 4u + id.y * 2u + id.z];
    flags[me] = pick > 2u;
    barrier();
    whole[0][me] = constants[pick & 3u];
    whole[1][me] = staged[7u - me];

    Record r = source[me];
    r.tall[pick & 1u] = source[7u - me].tall[me & 1u];
    r.flat_[pick & 1u][me & 3u][pick >> 1 & 1u] = constants[me & 3u].flat_[me & 1u][pick & 3u].y;
    r.leaves[me & 1u].shorts[pick % 3u] = staged[pick & 7u].leaves[1].shorts[me % 3u];
    r.grid[pick & 1u][me % 3u] = staged[me ^ 1u].grid[me & 1u][pick % 3u];
    r.flag = flags[me ^ 3u];
    whole[2][me] = r;

    matrices[me][pick % 3u] = pushed[me & 1u];
    matrices[me][me % 3u][pick % 3u] = scales[pick & 3u];
    if (me < tail.length())
        tail[me] = vec3(first, tail.length(), source[me].tall[pick & 1u][me % 3u]);
}
