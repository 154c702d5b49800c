// Package builtin embeds the built-in corpus, compiled from the GLSL under
// shaders/.
//
// # The apps
//
//   - characters (62): linear and dual-quaternion skinning, morph targets, skin,
//     hair, cloth
//   - deferred (72): G-buffer, tiled and multisampled lighting, light volumes,
//     decals, ambient occlusion, reflections
//   - foliage (68): wind, impostors, and alpha tests by discard and demote, before
//     and after subgroup operations
//   - forward (90): PBR with plain, tiled and scalarized light loops, glass, sky
//   - kernels (83): matrix products, FFT, filters, scans, reductions, sorting,
//     culling, ray traversal
//   - particles (46): emission, simulation, sprites, n-body
//   - post (94): tone mapping, lens correction, bloom, blurs, anti-aliasing, depth
//     of field, volumetric fog
//   - terrain (42): height fields, splatting, virtual texturing, water
//   - ui (42): widgets, distance-field text, gradients, video
//
// Some exceed the register file: matmul.comp+TILE=64 and fft.comp+PAIRS=64 hold
// 256 values per lane besides their addresses and temporaries, and
// fir.comp+VECTORS=32 holds 128 uniform ones across a loop.
//
// # Changing it
//
// The GLSL is in corpus/internal/builtin/shaders: a folder for each app, and
// include. manifest.txt lists the permutations, and its head gives the syntax.
// This line stands for six shaders:
//
//	kernels/scan.comp SHUFFLE|INCLUSIVE? ITEMS=1|4
//
// After any change there, rebuild the embedded archive and commit it with the
// sources:
//
//	go generate ./corpus/...
//
// That needs glslangValidator, and takes about two minutes. The archive in the
// repository is from glslang 12.0.0, for Vulkan 1.1, with no optimiser and no
// names; one version of glslang always gives the same bytes. The generator refuses
// two permutations with the same code, and a test fails if the archive was made
// from other sources.
package builtin
