// Package lavapipe holds the tests in which Mesa's software Vulkan driver
// judges the front end and the interpreter, which could otherwise share a
// mistake. Each runs a compute shader on both, with the same buffers.
package lavapipe
