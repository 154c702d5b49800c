package emu

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/bvh"
	"github.com/shaderstat/shaderstat/compiler/internal/device"
)

// intersectRay executes the instruction for whole addresses and floats of 32 bits.
func (w *wave) intersectRay(in *instruction) {
	unused(int(truth(in.a16 || in.d16 || in.tfe || !in.unorm || in.mask != 0xf)))
	for i, word := range bvh.Descriptor {
		if uint32(w.scalarValue(in.src[1]+i, 1, allLanes)) != word {
			panic(unmodelled("has a descriptor that is not emulated"))
		}
	}
	var operands [2 + bvh.RayWords]*lanes
	for i, reg := range in.rayRegisters() {
		operands[i] = w.source(reg, w.exec())
	}
	var result texels
	for lane := range device.Lanes(w.exec()) {
		var words [bvh.RayWords]uint32
		for i := range words {
			words[i] = operands[2+i][lane]
		}
		node := uint64(operands[0][lane]) | uint64(operands[1][lane])<<32
		for c, word := range bvh.Intersect(w.world.Global(), node, bvh.RayOf(&words)) {
			result[c][lane] = word
		}
	}
	w.issue(sampling, in.dst, w.deliverLoaded(sampling, in.dst, result[:], inWords))
}

// rayRegisters returns the two of the node, and then those of the ray. RDNA3 scatters the
// node, the extent and the three vectors, where RDNA2 scatters each word.
func (in *instruction) rayRegisters() (regs []int) {
	sizes := slices.Repeat([]int{1}, 2+bvh.RayWords)
	if in.addresses == nil {
		sizes = []int{2 + bvh.RayWords}
	} else if in.isRDNA3() {
		sizes = []int{2, 1, 3, 3, 3}
	}
	firsts := append([]int{in.src[0]}, in.addresses...)
	if len(firsts) < len(sizes) {
		panic(violation("has too few coordinates"))
	}
	for i, size := range sizes {
		for k := range size {
			regs = append(regs, firsts[i]+k)
		}
	}
	return regs
}
