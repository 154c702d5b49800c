package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// pairWindow is half the bytes that the offsets of a pair of words can span.
const pairWindow = 512

// shared selects an access to LDS, in the widest pieces that its alignment allows.
func (s *memorySelector) shared(v *ir.Value) []operand {
	offset, base := s.word(v.Offset()), v.Base
	if offset.isConst() {
		offset, base = word(0), base+uint32(offset.value)
	}
	// Pairs of words have offsets of only eight bits. Accesses near one another
	// share the rest.
	isAtomic, t, alignment := !v.IsLoad() && !v.IsStore(), v.AccessType(), s.ranges.Alignment(v)
	pairs := !isAtomic && t.Bytes() > 8 && alignment < 8
	if far := base &^ (pairWindow - 1); pairs && base+16 > 2*pairWindow {
		near := offset
		offset = s.cached(cacheKey{kind: cachedOffset, a: uint32(s.block.index), b: far, temp: near.temp}, func() operand { return s.vector(s.add(near, far)) })
		base -= far
	} else if base > s.target.MaxSharedOffset-16 {
		offset, base = s.add(offset, base), 0
	}
	address := s.vector(offset)
	if isAtomic {
		return s.sharedAtomic(v, address, base)
	}
	var data, result []operand
	if v.IsStore() {
		data = s.words(v.Data())
	}
	for done, total := uint32(0), t.Bytes(); done < total; {
		bytes, at := total-done, base+done
		paired := bytes >= 8 && alignment < 8 && at%4 == 0 && at/4 < 255
		switch {
		case bytes > 8 && alignment >= 16:
		case bytes >= 8 && (alignment >= 8 || paired):
			bytes = 8
		default:
			bytes = min(bytes, 4)
		}
		var in *instr
		var words []operand
		switch n := int(bytes+3) / 4; {
		case v.IsLoad() && paired:
			in, words = s.finishAccess(v, isa.DSRead2B32, n, address)
		case v.IsLoad():
			in, words = s.finishAccess(v, isa.SharedOps.Load[int(bytes)], n, address)
		case paired:
			in, _ = s.finishAccess(v, isa.DSWrite2B32, 0, address, s.vector(data[done/4]), s.vector(data[done/4+1]))
		default:
			in, _ = s.finishAccess(v, isa.SharedOps.Store[int(bytes)], 0, address, s.tuple(vgpr, data[done/4:][:n]...))
		}
		if in.imm = int32(at); paired {
			in.imm, in.secondOffset = int32(at/4), uint8(at/4+1)
		}
		result, done = append(result, words...), done+bytes
	}
	return result
}

func (s *memorySelector) sharedAtomic(v *ir.Value, address operand, base uint32) []operand {
	n, data := dwords(v.Type), s.words(v.Data())
	op, size := isa.SharedAtomicNoReturn[v.Imm][int(v.Type.Bytes())], 0
	if op == nil || len(v.Uses) > 0 {
		op, size = isa.SharedOps.Atomic[v.Imm][int(v.Type.Bytes())], n
	}
	if op == nil {
		panic(unsupported(v))
	}
	args := []operand{address, s.tuple(vgpr, data[len(data)-n:]...)}
	if len(data) > n {
		args = append(args, s.tuple(vgpr, data[:n]...)) // here the expected value comes first
	}
	in, result := s.finishAccess(v, op, size, args...)
	in.imm = int32(base)
	return result
}
