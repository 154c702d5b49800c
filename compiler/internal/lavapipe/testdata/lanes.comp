#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
// Subgroup operations and atomics.
#include "operands.glsl"

layout(binding = 2) buffer Totals { uint totals[8]; int signedTotals[2]; uint own[32]; };
shared uint sum;

#define FAMILY(Op, x) emit(subgroup##Op(x)); emit(subgroupInclusive##Op(x));

void main() {
    uvec4 a = scrambled(0);
    ivec4 x = ivec4(scrambled(1));
    vec4 v = vec4(integers[ME][0]);
    uint lane = gl_SubgroupInvocationID, size = gl_SubgroupSize;
    bool odd = (a.x & 64u) != 0u;

    emit(uvec4(lane, gl_SubgroupID, gl_NumSubgroups, size));
    emit(gl_SubgroupEqMask); emit(gl_SubgroupLtMask); emit(gl_SubgroupLeMask);
    emit(subgroupBroadcast(a, 1u)); emit(subgroupShuffle(a, a.y >> 9 & size - 1u)); emit(subgroupShuffleXor(a, 3u));
    uvec4 up = subgroupShuffleUp(a, 1u), down = subgroupShuffleDown(a, 1u);
    emit(lane > 0u ? up : down);
    emit(subgroupQuadBroadcast(a, 2u));
    emit(subgroupQuadSwapHorizontal(a)); emit(subgroupQuadSwapVertical(a)); emit(subgroupQuadSwapDiagonal(a));

    if ((a.z & 768u) != 0u) {
        uvec4 ballot = subgroupBallot(odd || subgroupElect());
        emit(ballot); emit(subgroupBroadcastFirst(a));
        emit(bvec4(subgroupElect(), subgroupAny(odd), subgroupAll(odd), subgroupAllEqual(gl_SubgroupID)));
        emit(bvec4(subgroupInverseBallot(ballot), subgroupBallotBitExtract(ballot, 2u), subgroupAllEqual(odd), false));
        emit(uvec4(subgroupBallotBitCount(ballot), subgroupBallotInclusiveBitCount(ballot), subgroupBallotExclusiveBitCount(ballot), 0u));
        emit(uvec4(subgroupBallotFindLSB(ballot), subgroupBallotFindMSB(ballot), 0u, 0u));
        FAMILY(Add, a) FAMILY(Mul, a) FAMILY(Min, a) FAMILY(Max, a) FAMILY(Min, x) FAMILY(Max, x)
        FAMILY(And, a) FAMILY(Or, a) FAMILY(Xor, a) FAMILY(Add, v) FAMILY(Min, v) FAMILY(Max, v)
        emit(subgroupExclusiveAdd(a)); emit(subgroupExclusiveMin(x)); emit(subgroupExclusiveAnd(a));
    }

    if (ME == 0u)
        sum = 0u;
    barrier();
    atomicAdd(sum, a.x);
    atomicAdd(totals[0], a.x); atomicMin(totals[1], a.y); atomicMax(totals[2], a.y);
    atomicAnd(totals[3], ~(a.x & a.y & a.z & a.w)); atomicOr(totals[4], a.x & a.y & a.z & a.w); atomicXor(totals[5], a.z);
    atomicMin(signedTotals[0], x.x); atomicMax(signedTotals[1], x.y);
    uint swapped = atomicCompSwap(own[ME], 2u, a.x), exchanged = atomicExchange(own[ME], a.y);
    barrier();
    emit(uvec4(sum, swapped, exchanged, 0u));
}
