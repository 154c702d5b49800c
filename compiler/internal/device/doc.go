// Package device models everything around a running shader: memory, images,
// vertex data and the waves that are launched. The IR interpreter and the
// machine-code emulator share it, so that their results can be compared.
//
// All contents are a function of a seed, shaped by the types that the shader
// declares. A [World] is used for one run, which leaves its writes in it.
//
// Executors agree bit for bit if they keep to one order. Workgroups run one
// after another. Within one, each wave in turn runs until its next workgroup
// barrier. Within an instruction, lanes store and apply atomics from the lowest
// to the highest.
//
// # Inputs
//
// Seeds take four distributions in turn. By the seed modulo 4, these are the
// floats, the integers, and the primitives or instances in a wave:
//
//   - 0: 0.05 to 1; 1 to 4; 4
//   - 1: −1 to 1.5, some exactly 0 or 1; 0 to 2; 1
//   - 2: 0.02 to 2, some exactly 0 or 1; 0 to 24; 8
//   - 3: −2 to 2, more exactly 0 or 1; −1 to 6; 2
//
// All but the first also have denormals, of the sizes for which the shader asks to have
// them flushed or kept. A word of a buffer is taken for what the shader uses it as,
// where that plainly differs from its declared type.
//
// # The model
//
//   - vertex and fragment shaders: One wave. Some lanes are absent, and some
//     fragments start as helpers. Every second four seeds have only a few quads, so
//     that one lane can swing a vote.
//   - geometry and tessellation shaders: One wave of whole primitives or patches.
//     Their rings are buffers of floats. If two stages are merged, one workgroup,
//     which is seldom full.
//   - compute, task and mesh shaders: One or two whole workgroups. Each wave runs
//     until its next barrier, and lanes store and apply atomics in order.
//   - buffers: A run-time array has 16,384 elements, or in the last distribution 3 if
//     the shader asks for its length. Past the end, loads give zero
//     and stores do nothing. In a robust buffer the words of one access do not wrap
//     at 4 GiB, as on the hardware.
//   - descriptors: One descriptor serves every variable on its binding, whatever
//     their types, as an element of a heap must.
//   - null descriptors: See [World.IsNull].
//   - buffer device addresses: Every address is valid. Those in buffers lie just
//     below a multiple of 4 GiB, so that offsets carry.
//   - acceleration structures: See [World.Instances].
//   - filtered reads: A continuous function of the image, the sampler and every
//     operand, implicit derivatives included. A wrong operand shows, and a small
//     error stays small.
//   - storage images and fetches: Four words for each texel. Every coordinate is
//     valid.
//   - helper lanes: They feed their quad and take part in subgroup operations, but
//     write nothing. A quad stops when it loses its last live lane.
package device
