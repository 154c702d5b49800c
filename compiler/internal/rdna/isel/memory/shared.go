package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// pairWindow is half the bytes that the offsets of a pair of words can span.
const pairWindow = 512

// shared selects an access to LDS, in the widest pieces that its alignment allows.
func (s *Selector) shared(v *ir.Value) []mir.Operand {
	offset, base := s.Word(v.Offset()), v.Base
	if offset.IsConst() {
		offset, base = mir.Word(0), base+uint32(offset.Value)
	}
	// Pairs of words have offsets of only eight bits. Accesses near one another
	// share the rest.
	isAtomic, t, alignment := !v.IsLoad() && !v.IsStore(), v.AccessType(), s.Ranges.Alignment(v)
	pairs := !isAtomic && t.Bytes() > 8 && alignment < 8
	if far := base &^ (pairWindow - 1); pairs && base+16 > 2*pairWindow {
		near := offset
		offset = s.Cached(emit.CacheKey{Kind: emit.CachedOffset, A: uint32(s.Block.Index), B: far, Temp: near.Temp}, func() mir.Operand { return s.Vector(s.Add(near, far)) })
		base -= far
	} else if base > s.Target.MaxSharedOffset-16 {
		offset, base = s.Add(offset, base), 0
	}
	address := s.Vector(offset)
	if isAtomic {
		return s.sharedAtomic(v, address, base)
	}
	var data, result []mir.Operand
	if v.IsStore() {
		data = s.Words(v.Data())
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
		var in *mir.Instr
		var words []mir.Operand
		switch n := int(bytes+3) / 4; {
		case v.IsLoad() && paired:
			in, words = s.finishAccess(v, isa.DSRead2B32, n, address)
		case v.IsLoad():
			in, words = s.finishAccess(v, isa.SharedOps.Load[int(bytes)], n, address)
		case paired:
			in, _ = s.finishAccess(v, isa.DSWrite2B32, 0, address, s.Vector(data[done/4]), s.Vector(data[done/4+1]))
		default:
			in, _ = s.finishAccess(v, isa.SharedOps.Store[int(bytes)], 0, address, s.Tuple(mir.VGPR, data[done/4:][:n]...))
		}
		in.Imm = int32(at)
		if paired {
			in.Imm, in.SecondOffset = int32(at/4), uint8(at/4+1)
		}
		result, done = append(result, words...), done+bytes
	}
	return result
}

func (s *Selector) sharedAtomic(v *ir.Value, address mir.Operand, base uint32) []mir.Operand {
	n, data := emit.Dwords(v.Type), s.Words(v.Data())
	op, size := isa.SharedAtomicNoReturn[v.Imm][int(v.Type.Bytes())], 0
	if op == nil || len(v.Uses) > 0 {
		op, size = isa.SharedOps.Atomic[v.Imm][int(v.Type.Bytes())], n
	}
	if op == nil {
		panic(emit.Unsupported(v))
	}
	args := []mir.Operand{address, s.Tuple(mir.VGPR, data[len(data)-n:]...)}
	if len(data) > n {
		args = append(args, s.Tuple(mir.VGPR, data[:n]...))
		if s.Target.ComparandLast {
			args[1], args[2] = args[2], args[1]
		}
	}
	in, result := s.finishAccess(v, op, size, args...)
	in.Imm = int32(base)
	return result
}
