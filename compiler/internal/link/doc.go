// Package link joins the last stage before the rasteriser, the producer, to the
// fragment shader. Outputs that are not read go, constant ones move into the
// fragment shader, equal ones are merged, and the rest are packed.
//
// Each stage is compiled by itself, so each must arrive at the same [Plan]. A
// plan therefore rests only on a [Summary] of each stage, which is taken from
// the IR as it was translated, and which no option or pass can change.
//
// One walk numbers the values, folding constants, and a second follows what is
// needed backwards. What only the optimiser finds dead still takes a slot. A
// worker remembers summaries, and translates a neighbour only if it has not met
// it.
//
// # The plan
//
//   - An output component goes unless the fragment shader needs it: for an output
//     that has a target, a store, a discard or a branch, in code that its
//     specialization constants leave. A pipeline with no fragment shader needs
//     none.
//   - An input that nothing writes is zero.
//   - What is left is packed into the lowest locations, interpolated ones first.
//     Flat ones start a new location, since the hardware sets that for a whole
//     location; other qualifiers only choose barycentrics.
//   - Built-ins stay as they are. Indexing an array of varyings at run time keeps
//     the components that are read, in every element.
//   - A geometry shader's outputs are pruned and packed, but never taken for
//     constant or equal.
//
// # Tests
//
// A test in package compiler runs the producer in the interpreter, and feeds a
// triangle of its vertices to the fragment shader. The results must be the same
// with and without linking, for pairs written for the test and for those of the
// fossils. Another, here, rewrites shaders by all that the analyses claim of them,
// and compares the results.
package link
