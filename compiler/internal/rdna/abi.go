package rdna

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// maxUserSGPRs is how many registers the hardware can fill for the driver.
const maxUserSGPRs = 32

type argKey struct {
	kind  isa.ArgKind
	index uint32
}

// arg returns the registers of an argument, which the first call asks for.
func (s *emitter) arg(kind isa.ArgKind, index uint32) []operand {
	key := argKey{kind, index}
	if s.args[key] == nil {
		c, n := s1, 1
		if kind >= isa.ArgVertexID || kind == isa.ArgSysval && !ir.Sysval(index).Uniform() {
			c = v1
		}
		switch kind {
		case isa.ArgSysval:
			n = int(ir.Sysval(index).Type().Comps)
		case isa.ArgAttribute:
			n = 4
		}
		for range n {
			s.args[key] = append(s.args[key], s.newTemp(c))
		}
		s.Args = append(s.Args, isa.Arg{Kind: kind, Index: index})
	}
	return s.args[key]
}

// hasArg reports whether an argument has been asked for.
func (s *emitter) hasArg(kind isa.ArgKind, index uint32) bool {
	return s.args[argKey{kind, index}] != nil
}

// sysvalArg is arg for a system value.
func (s *emitter) sysvalArg(v ir.Sysval) []operand { return s.arg(isa.ArgSysval, uint32(v)) }

// defineArgs gives registers to the arguments that were asked for.
func (s *emitter) defineArgs(start *instr) {
	slices.SortFunc(s.Args, func(a, b isa.Arg) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Index, b.Index)) })
	next := [...]isa.Reg{sgpr: 0, vgpr: isa.V0}
	for i := range s.Args {
		a := &s.Args[i]
		regs := s.args[argKey{a.Kind, a.Index}]
		a.Reg = next[regs[0].bank]
		// Fragment inputs are packed, but these have their own places.
		switch id := ir.Sysval(a.Index); {
		case a.Kind == isa.ArgInstanceID:
			a.Reg = isa.V0 + 3
		case a.Kind == isa.ArgAttribute:
			a.Reg = max(a.Reg, isa.V0+4)
		case a.Kind == isa.ArgSysval && id >= ir.LocalIDX && id <= ir.LocalIDZ:
			a.Reg = isa.V0 + isa.Reg(id-ir.LocalIDX)
		}
		for k, def := range regs {
			def.reg = a.Reg + isa.Reg(k)
			start.defs, next[def.bank] = append(start.defs, def), def.reg+1
		}
	}
	if next[sgpr] > maxUserSGPRs {
		panic(fault.Limit.Errorf("descriptor sets and other arguments need more than %d SGPRs", maxUserSGPRs))
	}
}

// pointer widens an address that arrives in one register.
func (s *emitter) pointer(kind isa.ArgKind, index uint32) operand {
	return s.cached(cacheKey{kind: cachedPointer, a: uint32(kind), b: index}, func() operand {
		return s.tuple(sgpr, s.arg(kind, index)[0], word(isa.AddressHigh))
	})
}

// scalarLoad loads from a descriptor or an address, at a sum of offsets.
func (s *emitter) scalarLoad(op *isa.Op, base, offset operand, imm uint32) operand {
	if imm > s.target.MaxScalarOffset {
		if offset, imm = s.add(offset, imm), 0; offset.isConst() {
			offset = s.define(opCopy, s1, offset)
		}
	}
	result := s.define(op, class{sgpr, uint8(op.Bytes / 4)}, base, offset)
	s.last().imm = int32(imm)
	return result
}
