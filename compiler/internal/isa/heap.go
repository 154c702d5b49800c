package isa

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// HeapStride returns the room that each descriptor takes in [ir.ResourceHeap] or
// [ir.SamplerHeap], and zero for any other set.
func HeapStride(set uint32) uint32 {
	switch set {
	case ir.ResourceHeap:
		return ImageDescriptorBytes
	case ir.SamplerHeap:
		return BufferDescriptorBytes
	}
	return 0
}
