package lower

import (
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// A maskHazard follows the SGPRs that the second half of a wave of 64 may still have to
// read as a lane mask. If one of them is overwritten, an ALU can find the old value
// there, at any distance, until a wait. A vector instruction that reads any SGPR shows
// that earlier ones have read theirs.
type maskHazard struct {
	masks registerSet
	// Those that each unit has overwritten.
	byScalar, byVector registerSet
}

func (h *maskHazard) merge(other *maskHazard) (changed bool) {
	old := *h
	h.masks.merge(&other.masks)
	h.byScalar.merge(&other.byScalar)
	h.byVector.merge(&other.byVector)
	return *h != old
}

// guardMasks finds the state at the start of each block, by iterating, and then emits.
func guardMasks(p *mir.Program) {
	atStart := make([]maskHazard, len(p.Blocks))
	for again := len(p.Blocks) > 1; again; {
		again = false
		for _, b := range p.Blocks {
			h := atStart[b.Index]
			for _, in := range b.Instrs {
				h.step(in)
			}
			for _, succ := range b.Succs {
				changed := atStart[succ.Index].merge(&h)
				again = again || changed && succ.Index <= b.Index
			}
		}
	}
	for _, b := range p.Blocks {
		out := make([]*mir.Instr, 0, len(b.Instrs))
		for _, in := range b.Instrs {
			out = append(awaitDependency(p, out, atStart[b.Index].step(in)), in)
		}
		b.Instrs = out
	}
}

// step returns the wait that an instruction needs, and passes both.
func (h *maskHazard) step(in *mir.Instr) (need isa.Dependency) {
	isVector := in.Op.Format.IsVALU()
	if drains(in, isa.VectorResults) {
		h.byVector = registerSet{}
	}
	if !isVector && in.Op.Class != isa.ClassSALU {
		return 0
	}
	for r := range in.Reads {
		need |= h.await(r)
		if isVector && r < isa.Exec {
			h.masks = registerSet{}
		}
	}
	overwritten := &h.byScalar
	if isVector {
		overwritten = &h.byVector
	}
	if h.masks.hasAny(in.Writes) {
		overwritten.addAll(in.Writes)
	}
	if in.ReadsMask() && in.Args[2].Reg != isa.Exec {
		h.masks.add(in.Args[2].Reg)
		h.masks.add(in.Args[2].Reg + 1)
	}
	return need
}

// await returns the wait after which a register can be read, and passes it.
func (h *maskHazard) await(r isa.Reg) (need isa.Dependency) {
	if h.byScalar.has(r) {
		need, h.byScalar = isa.ScalarResults, registerSet{}
	}
	if !h.byVector.has(r) {
		return need
	}
	field, first, end := isa.MaskResults, isa.Reg(0), isa.VCC
	if r >= isa.VCC {
		field, first, end = isa.VCCResults, isa.VCC, isa.VCC+2
	}
	for r := first; r < end; r++ {
		h.byVector.remove(r)
	}
	return need | field
}
