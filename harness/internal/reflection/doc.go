// Package reflection builds a pipeline around a SPIR-V module that has none, so
// that a driver can compile it. The layout comes from the module's variables.
// Partners, which are made-up shaders, fill the other stages that Vulkan asks for.
// They use all of the module's interface, since a driver removes what no other
// stage needs.
//
// The module need not be valid.
//
// # Partners
//
// They write each input and read each output in ways that a driver cannot fold or
// move. A fragment shader's inputs come from attributes, and a vertex shader's outputs
// reach the colour unchanged, so that either can be executed and checked. No vertex
// shader can keep a driver from moving a fragment shader's arithmetic into it, so the
// two are separate libraries where the driver has those. The shader's row has its own
// stage, whatever the driver merges it with.
//
//   - vs, mesh: a fragment shader; a task shader if it takes a payload
//   - tcs, tes: the other of the two, a vertex and a fragment shader
//   - gs: a vertex and a fragment shader
//   - fs: a vertex shader, or a mesh shader if it has inputs per primitive
//   - task: a mesh and a fragment shader
//   - rgen, rchit, rmiss, rcall: none: it is alone in a library
//   - rahit, rint: a ray generation and a callable shader
//
// # State
//
//   - descriptor sets, push constants: as the module declares them; an array of no
//     stated length has 1,024 descriptors
//   - several types on one binding: a combined image sampler for a texture and a
//     sampler; a mutable descriptor for images and buffers, if the driver has
//     those; otherwise renumbered in the module, as is a set past the device's last
//   - vertex attributes: four 32-bit channels, or as many of 64 bits as the input
//     has, in one buffer
//   - patches: of the declared size; in GLSL, of the output's or domain's size, or
//     up to the highest constant index
//   - colour targets: RGBA8, or four 32-bit channels for integers; one sample, a
//     depth test, and blending only for a second source
//   - subgroup size: the driver's, unless cooperative matrices need a smaller one
//     that divides the workgroup's width
//
// The script loose.txtar in cmd/shaderstat holds these pipelines to the Khronos
// validation layer.
package reflection
