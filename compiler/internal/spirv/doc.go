// Package spirv translates an entry point of a SPIR-V module to the IR.
//
// Calls are inlined as they are met. Private variables and phis become IR
// variables, which the optimiser turns into SSA. Types, constants and global
// variables are translated on first use, so a module may hold anything that its
// entry point does not reach.
//
// This package follows control flow. The rest is in packages that each use only
// those of the lines above their own:
//
//	module, arith                   the indexed module; a builder of IR arithmetic
//	value, flow                     types and values by ID; jumps in a structured IR
//	debug                           source lines and names, if they are asked for
//	alu, memory, subgroup, varying  instructions by subject; the slots of variables
//	image, ray, ring                images; ray queries; inputs and outputs in memory
//	cooperative                     cooperative matrices
//	input, output                   the stage's interface
//	glsl                            the GLSL.std.450 library
//
// The module is not trusted. It is not validated in full, but whatever it
// holds, the result is valid IR or a [*fault.Error].
//
// # Translation
//
// SPIR-V's pointers, structs, matrices and handles exist only while translating,
// so the IR needs no types for them. Memory accesses get byte offsets.
//
// The IR's only jump is break. A return, a continue or a break out of a switch
// moves the code that follows it into the other side of the if, or guards that
// code with a flag. So a loop has one back edge, and its counter stays uniform
// when some lanes skip an iteration.
//
// GLSL.std.450 expands to what the hardware has, within Vulkan's precision: a
// division is a multiply by the reciprocal, and pow is exp2(log2(x) * y).
//
// An input or output is a run of 32-bit slots, four to a location. A 64-bit
// component takes two, and an attribute of 64-bit channels is fetched as words.
//
// An index into a private or shared array is marked with subscript, so that a loop
// of unknown length can be peeled.
//
// A pointer that is chosen at run time is a few words, and an access through it is
// repeated for each buffer that it may point into. A descriptor heap is a set of one
// binding, whose descriptors all take the same room.
//
// A buffer that is declared as words of one kind, and read as the other, gets a layout
// that says so. Only test inputs go by that.
//
// # For reference
//
// With [Options.Reference] the result is for the interpreter to judge any driver by:
//
//   - A function whose precision Vulkan gives by a formula is computed by that formula.
//   - Errors that the IR's own operations do not have, results that SPIR-V leaves
//     undefined, and RelaxedPrecision are marked with [ir.Leeway].
//   - Only what no driver may rearrange is exact. Invariant outputs,
//     SignedZeroInfNanPreserve and the steps within one instruction are not.
//
// # Float controls
//
//   - none: As under RADV, the hardware flushes denormals of 32 bits and keeps the
//     others. The optimiser may do either.
//   - RoundingModeRTE: None: that is how a wave rounds unless it is told otherwise.
//   - RoundingModeRTZ: The wave is launched rounding so, and constants are folded so.
//   - FPRoundingMode: The conversion's result is corrected by a unit in the last place.
//   - DenormPreserve: The hardware keeps them, and so cannot scale a result by an
//     output modifier.
//   - DenormFlushToZero: The wave is launched with the hardware flushing. The
//     optimiser keeps an operation, such as x * 1.0, if a denormal could otherwise
//     reach anything but float arithmetic, and folds none to a denormal. A negation
//     or magnitude counts as such an operation.
//   - SignedZeroInfNanPreserve: Arithmetic of that size is exact. Dot and matrix
//     products are still fused, but a separate multiply and add are not, though
//     RADV fuses them.
//   - FPFastMathDefault, FPFastMathMode: Arithmetic is exact unless every flag is
//     given.
package spirv
