package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

func (s *emitter) unary(op ir.Op, x operand) operand {
	if x.inVGPR() {
		return s.valu(integerOps[op].vector, x)
	}
	return s.salu(integerOps[op].scalar, x)
}

// binary uses the scalar unit if it can reach both operands.
func (s *emitter) binary(op ir.Op, x, y operand) operand {
	ops := integerOps[op]
	switch {
	case x.inVGPR() || y.inVGPR() || ops.scalar == nil:
		if op == ir.OpIShl || op == ir.OpIShr || op == ir.OpUShr {
			x, y = y, x
		}
		return s.valu(ops.vector, x, y)
	case ops.scalar.Format == isa.SOPC:
		s.salu(ops.scalar, x, y)
		return s.maskFromSCC(false)
	}
	return s.salu(ops.scalar, x, y)
}

// add adds a constant.
func (s *emitter) add(x operand, n uint32) operand {
	switch {
	case !x.isReg():
		return word(uint32(x.value) + n)
	case n == 0:
		return x
	}
	return s.binary(ir.OpIAdd, word(n), x)
}

func (s *emitter) bitField(op ir.Op, x, offset, width operand) operand {
	if !x.inVGPR() && offset.isConst() && width.isConst() {
		return s.salu(integerOps[op].scalar, x, word(uint32(offset.value&31|width.value&31<<16)))
	}
	return s.valu(integerOps[op].vector, x, offset, width)
}

// maskFromSCC returns SCC, or its inverse, in all lanes.
func (s *emitter) maskFromSCC(inverted bool) operand {
	return s.masks(isa.SCselect, s.maskOf(!inverted), s.maskOf(inverted))
}

// setSCC emits an operation on masks only to learn whether its result is empty.
func (s *emitter) setSCC(op isa.Pair, x, y operand) {
	s.emit(op.For(s.WaveSize), []operand{register(isa.Null, s.WaveSize/32)}, x, y)
}

func (s *emitter) laneID() operand {
	all := word(^uint32(0))
	id := s.valu(isa.VMbcntLoU32B32, all, word(0))
	if s.WaveSize == 64 {
		id = s.valu(isa.VMbcntHiU32B32, all, id)
	}
	return id
}
