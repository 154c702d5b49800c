package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// flat selects an access to global or scratch memory.
func (s *Selector) flat(v *ir.Value) []mir.Operand {
	ops, far := &isa.GlobalOps, v.Base&^s.Target.MaxFlatOffset
	var vector, scalar mir.Operand
	if v.Space() == ir.SpaceScratch {
		ops = &isa.ScratchOps
		vector, scalar = s.scratchAddress(v.Offset(), far)
	} else {
		vector, scalar = s.globalAddress(v.Offset(), far)
	}
	in, result := s.access(v, ops, vector, scalar)
	in.Imm = int32(v.Base - far)
	return result
}

func (s *Selector) scratchAddress(offset *ir.Value, far uint32) (vector, scalar mir.Operand) {
	switch sum := s.Add(s.Word(offset), far); {
	case sum.InVGPR():
		vector = sum
	case sum.IsTemp():
		scalar = sum
	case sum.Value != 0:
		scalar = s.Define(mir.OpCopy, mir.S1, sum)
	}
	return vector, scalar
}

func (s *Selector) globalAddress(address *ir.Value, far uint32) (vector, scalar mir.Operand) {
	base, offset, ok := s.baseAndOffset(address)
	words := s.Words(address)
	switch {
	case ok && far == 0:
		return s.Vector(offset), base
	case words[0].InVGPR() || words[1].InVGPR():
		return s.Tuple(mir.VGPR, s.addWide(words, far)...), mir.Operand{}
	}
	return s.Vector(mir.Word(far)), s.Tuple(mir.SGPR, words...)
}

// loadFromAddress selects a scalar load of global memory.
func (s *Selector) loadFromAddress(v *ir.Value) []mir.Operand {
	n, far := emit.Dwords(v.Type), v.Base&^(s.Target.MaxScalarOffset&^droppedBits)
	base, offset, ok := s.baseAndOffset(v.Offset())
	if ok && far == 0 && offset.IsTemp() && s.isAligned(v.Offset()) {
		return s.loadExactly(base, s.Scalar(offset), v.Base, n)
	}
	address := s.Cached(emit.CacheKey{Kind: emit.CachedAddress, A: uint32(v.Offset().ID), B: far}, func() mir.Operand {
		return s.Tuple(mir.SGPR, s.addWide(s.Words(v.Offset()), far)...)
	})
	return s.loadExactly(address, mir.Operand{}, v.Base-far, n)
}

// isAligned reports whether a word's address that has a base and an offset is known to
// have them in whole words. If one is, so is the other.
func (s *Selector) isAligned(address *ir.Value) bool {
	low := address.Args[0]
	return max(s.Ranges.Int(low.Args[0]).Zeros, s.Ranges.Int(low.Args[1]).Zeros) >= 2
}

// baseAndOffset recognises the sum of a uniform address and an unsigned word, which
// a load or a store does by itself.
func (s *Selector) baseAndOffset(address *ir.Value) (base, offset mir.Operand, ok bool) {
	if address.Op != ir.OpPack64 {
		return base, offset, false
	}
	high, bit, ok := emit.PlusBit(address.Args[1])
	if !ok {
		return base, offset, false
	}
	carry, ok := emit.CarryOf(bit)
	if !ok || carry.Sum != address.Args[0] {
		return base, offset, false
	}
	low, rest := carry.Term, carry.Other()
	if s.Word(low).InVGPR() {
		low, rest = rest, low
	}
	if s.Word(low).InVGPR() || s.Word(high).InVGPR() {
		return base, offset, false
	}
	base = s.Cached(emit.CacheKey{Kind: emit.CachedBase, A: uint32(low.ID), B: uint32(high.ID)}, func() mir.Operand {
		return s.Tuple(mir.SGPR, s.Word(low), s.Word(high))
	})
	return base, s.Word(rest), true
}

// addWide adds a constant to an address of two words.
func (s *Selector) addWide(address []mir.Operand, n uint32) []mir.Operand {
	if n == 0 {
		return address
	}
	low := s.Binary(ir.OpIAdd, mir.Word(n), address[0])
	carry := s.VALU(isa.VCndmaskB32, mir.Word(0), mir.Word(1), s.Binary(ir.OpULt, low, mir.Word(n)))
	return s.Several(low, s.Binary(ir.OpIAdd, carry, address[1]))
}
