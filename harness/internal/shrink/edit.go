package shrink

import (
	"context"
	"slices"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// rewrite returns a module in which an edit has replaced each instruction, and whose
// IDs are below a bound.
func rewrite(module spv.Binary, bound uint32, edit func(index int, in spv.Instruction) []spv.Instruction) []byte {
	words, index := spv.Binary{module[0], module[1], module[2], bound, module[4]}, 0
	for in := range module.Instructions {
		for _, out := range edit(index, in) {
			ids := slices.DeleteFunc([]uint32{out.Type, out.Result}, func(id uint32) bool { return id == 0 })
			words = append(words, spv.Encode(out.Op, append(ids, out.Operands...)...)...)
		}
		index++
	}
	return words.Bytes()
}

// Specialize returns a module whose specialization constants have some little-endian
// values by default.
func Specialize(code []byte, values map[uint32][]byte) ([]byte, error) {
	module, err := spv.Read(code)
	if err != nil {
		return nil, err
	}
	return module.Specialize(values).Bytes(), nil
}

// cuts finds the instructions that can go: those without a result that do not end a
// block, and those whose result is a scalar or a vector, for which zero can stand.
func cuts(module spv.Binary) (indices []int, plainTypes []uint32) {
	index, inFunction := 0, false
	for in := range module.Instructions {
		switch in.Op {
		case spv.OpTypeBool, spv.OpTypeInt, spv.OpTypeFloat, spv.OpTypeVector:
			plainTypes = append(plainTypes, in.Result)
		case spv.OpFunction:
			inFunction = true
		case spv.OpStore, spv.OpImageWrite, spv.OpControlBarrier, spv.OpMemoryBarrier:
			indices = append(indices, index)
		case spv.OpPhi, spv.OpFunctionParameter, spv.OpCopyObject:
		default:
			if inFunction && slices.Contains(plainTypes, in.Type) {
				indices = append(indices, index)
			}
		}
		index++
	}
	return indices, plainTypes
}

// without returns a module that lacks some of the instructions that cuts found.
func without(module spv.Binary, indices []int, plainTypes []uint32) []byte {
	zeroOf := func(t uint32) uint32 { return module.Bound() + uint32(slices.Index(plainTypes, t)) }
	declared := false
	return rewrite(module, module.Bound()+uint32(len(plainTypes)), func(index int, in spv.Instruction) (out []spv.Instruction) {
		if in.Op == spv.OpFunction && !declared {
			declared = true
			for _, t := range plainTypes {
				out = append(out, spv.Instruction{Op: spv.OpConstantNull, Type: t, Result: zeroOf(t)})
			}
		}
		_, isCut := slices.BinarySearch(indices, index)
		switch {
		case !isCut:
			return append(out, in)
		case in.Result != 0:
			return []spv.Instruction{{Op: spv.OpCopyObject, Type: in.Type, Result: in.Result, Operands: []uint32{zeroOf(in.Type)}}}
		}
		return nil
	})
}

// cutRuns tries to do without runs of instructions: halves, then quarters and so on,
// each from the last to the first. try returns what a candidate becomes if it is kept.
func cutRuns(ctx context.Context, code []byte, try func([]byte) []byte) {
	module, _ := spv.Read(code) // it has been compiled
	indices, plainTypes := cuts(module)
	for span := len(indices) / 2; span > 0; span = min(span, len(indices)) / 2 {
		for end := len(indices); end > 0 && ctx.Err() == nil; end = min(end-span, len(indices)) {
			if kept := try(without(module, indices[max(end-span, 0):end], plainTypes)); kept != nil {
				module, _ = spv.Read(kept)
				indices, plainTypes = cuts(module)
			}
		}
	}
}
