package spv

import (
	"encoding/binary"
	"slices"
)

// Specialize returns a module whose specialization constants have some little-endian
// values by default. Those are by the constants' IDs.
func (b Binary) Specialize(values map[uint32][]byte) Binary {
	given := map[uint32][]byte{} // by result ID
	edited := b.Header()
	for in := range b.Instructions {
		if in.Op == OpDecorate && Decoration(in.At(1)) == DecorationSpecId {
			given[in.At(0)] = values[in.At(2)]
		}
		value := binary.LittleEndian.Uint64(slices.Concat(given[in.Result], make([]byte, 8)))
		switch {
		case given[in.Result] == nil:
		case in.Op == OpSpecConstant:
			in.Operands = []uint32{uint32(value), uint32(value >> 32)}[:min(len(in.Operands), 2)]
		case value != 0:
			in.Op = OpSpecConstantTrue
		default:
			in.Op = OpSpecConstantFalse
		}
		edited = edited.Append(in)
	}
	return edited
}
