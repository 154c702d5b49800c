// Package isel selects instructions. It lays out the blocks and manages EXEC
// itself, and leaves each value to the package of its subject.
//
// Selection walks the IR once. Divergence analysis decides between SGPRs with
// branches on SCC, and VGPRs with masks in EXEC. Values that the scalar unit can
// compute are kept in SGPRs, and a uniform integer from the vector unit is read
// back into one if more arithmetic follows. Booleans are lane masks. Only masks
// and copies run with EXEC empty: where lanes may all have left, other code is
// skipped.
//
// A fragment shader that has derivatives or subgroup operations runs in whole-quad
// mode. If it also stores, it leaves that mode after the last of them, and masks
// the helpers out of any store before.
//
// # Uniform ifs
//
// As in ACO, a uniform if has the three steps of a divergent one:
// beginUniformThen, beginUniformElse and endUniformIf. So code that the compiler
// makes up can use them, as the skip over code with no lanes does.
//
//   - A side that ends in a uniform break has no edge to the merge block. If both
//     do, there is no merge block.
//   - A side whose lanes all left by a divergent break has a linear edge to it, but
//     no logical one.
//   - The merge block is at top level if the block before the if was.
//
// # Launch state
//
// A wave starts with what RADV would give it: a 32-bit pointer for each descriptor
// set, up to 16 words of push constants in SGPRs, and its system values.
// Descriptors are loaded from the sets, in which bindings lie in order, dynamic
// buffers and immutable samplers among them. An image's size is read from its
// descriptor. isa.Binary records all this for the emulator.
//
// # Vertices
//
// The last stage before the rasteriser exports by NGG: its lanes stand for primitives
// too. Two stages that are merged are one shader already; see [ir.Merge].
//
// Transform feedback is stores to up to four more buffers, whose descriptors bound
// them. A geometry shader that has it leaves its vertices in a ring, in the declared slots.
package isel
