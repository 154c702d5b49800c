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
// include. The shaderstat.toml there lists the permutations, as it would for any
// tree of sources, so this measures an edit before it is embedded:
//
//	shaderstat compare --sources HEAD corpus/internal/builtin/shaders
//
// After any change there, rebuild the embedded archives and commit them with the
// sources:
//
//	go generate ./corpus/...
//
// That needs glslangValidator, and first takes about two minutes. The archives in the
// repository are from glslang 12.0.0; one version of glslang always gives the same
// bytes. One has no debug information, and is what is measured. The other has lines
// and sources. The generator refuses two permutations with the same code, and a test
// fails if an archive was made from other sources.
package builtin
