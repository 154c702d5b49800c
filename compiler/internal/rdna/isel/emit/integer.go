package emit

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

func (s *Emitter) Unary(op ir.Op, x mir.Operand) mir.Operand {
	if x.InVGPR() {
		return s.VALU(mir.IntegerOps[op].Vector, x)
	}
	return s.SALU(mir.IntegerOps[op].Scalar, x)
}

// Binary uses the scalar unit if it can reach both operands.
func (s *Emitter) Binary(op ir.Op, x, y mir.Operand) mir.Operand {
	ops := mir.IntegerOps[op]
	switch {
	case x.InVGPR() || y.InVGPR() || ops.Scalar == nil:
		if op == ir.OpIShl || op == ir.OpIShr || op == ir.OpUShr {
			x, y = y, x
		}
		return s.VALU(ops.Vector, x, y)
	case ops.Scalar.Format == isa.SOPC:
		s.SALU(ops.Scalar, x, y)
		return s.MaskFromSCC(false)
	}
	return s.SALU(ops.Scalar, x, y)
}

// Add adds a constant.
func (s *Emitter) Add(x mir.Operand, n uint32) mir.Operand {
	switch {
	case !x.IsReg():
		return mir.Word(uint32(x.Value) + n)
	case n == 0:
		return x
	}
	return s.Binary(ir.OpIAdd, mir.Word(n), x)
}

func (s *Emitter) BitField(op ir.Op, x, offset, width mir.Operand) mir.Operand {
	if !x.InVGPR() && offset.IsConst() && width.IsConst() {
		return s.SALU(mir.IntegerOps[op].Scalar, x, mir.Word(uint32(offset.Value&31|width.Value&31<<16)))
	}
	return s.VALU(mir.IntegerOps[op].Vector, x, offset, width)
}

// Field extracts some bits of a word.
func (s *Emitter) Field(x mir.Operand, f isa.Field) mir.Operand {
	return s.BitField(ir.OpUBfe, x, mir.Word(f.Offset), mir.Word(f.Width))
}

// EnableFirst leaves in EXEC as many lanes as bits 16 to 22 of a word say. Its low
// six bits must be zero.
func (s *Emitter) EnableFirst(count mir.Operand) {
	all := mir.Operand{Kind: mir.Constant, Class: mir.SGPR.Class(2), Value: ir.Ones(64)}
	s.Emit(isa.SBfeU64, []mir.Operand{mir.Register(isa.Exec, 2)}, all, count)
}

// MaskFromSCC returns SCC, or its inverse, in all lanes.
func (s *Emitter) MaskFromSCC(inverted bool) mir.Operand {
	return s.Masks(isa.SCselect, s.MaskOf(!inverted), s.MaskOf(inverted))
}

// SetSCC emits an operation on masks only to learn whether its result is empty.
func (s *Emitter) SetSCC(op isa.Pair, x, y mir.Operand) {
	s.Emit(op.For(s.WaveSize), []mir.Operand{mir.Register(isa.Null, s.WaveSize/32)}, x, y)
}

// LaneID returns each lane's number in the wave.
func (s *Emitter) LaneID() mir.Operand { return s.LanesFrom(mir.Word(0)) }

// LanesFrom numbers the lanes, from some number on.
func (s *Emitter) LanesFrom(first mir.Operand) mir.Operand {
	all := mir.Word(^uint32(0))
	id := s.VALU(isa.VMbcntLoU32B32, all, first)
	if s.WaveSize == 64 {
		id = s.VALU(isa.VMbcntHiU32B32, all, id)
	}
	return id
}
