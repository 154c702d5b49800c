// Package measure computes the statistics of docs/statistics.md from machine
// code. It takes decoded instructions and a weight for each block, and knows
// nothing of the compiler that made them.
//
// # The cycle model
//
// A scoreboard follows one wave through each block, starting from the unfinished
// work of the block's predecessors. An instruction issues when its operands are
// ready and its unit is free, at most one in a cycle. A wait stalls until its
// counter has drained, and s_endpgm until all have. In wave64, a vector
// instruction issues twice, unless the workgroup has at most 32 invocations. On
// Navi 31, moves, selections and simple float arithmetic without DPP issue once, as
// the two halves of a VOPD instruction do. s_delay_alu and s_waitcnt_depctr take a
// cycle, and add no stall to that of the operands.
//
// For each class, these are the cycles to its result, and the units that it
// occupies. The memory latencies and the branch cost are guesses.
//
//   - 32-bit and packed arithmetic: 5; VALU 1
//   - 32-bit integer multiply: 8; VALU 4, complex 4
//   - transcendental: 10; VALU 1, complex 4
//   - double: 22, or 24 for a transcendental; VALU 16, complex 16
//   - scalar arithmetic: 2; scalar 1
//   - scalar load: 30 for a descriptor or a constant offset, else 200; scalar 1
//   - vector memory: 320; VMEM 1
//   - LDS: 20; LDS 1
//   - parameter load: 13; LDS 1
//   - export: 16; export 1
//   - branch: no result; branch 3
//
// Latency, and each unit's use, is a sum over the blocks by their weights.
//
// The number of waves that overlap is the occupancy, or Latency divided by the
// busiest unit's use if that is less. InvThroughput is Latency divided by that
// number, scaled to 64 lanes and by the share of its lanes that a workgroup fills.
package measure
