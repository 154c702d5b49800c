// Package lavapipe holds the tests in which Mesa's software Vulkan driver
// judges the front end and the interpreter, which could otherwise share a
// mistake. Each runs a compute shader on both, with the same buffers.
//
// They cover arithmetic in each size, GLSL.std.450, matrices, the three layout
// rules in both matrix orders, subgroup operations, atomics, random control flow
// before and after spirv-opt, and the built-in kernels that need only buffers.
// They take the path of `verify` on a device, and so allow what Vulkan does.
//
// They need mesa-vulkan-drivers, glslang-tools and spirv-tools. Without those they
// skip, or fail if CI=true. For a long run:
//
//	go test ./compiler/internal/lavapipe -run ControlFlow -programs 500 -timeout 1h
package lavapipe
