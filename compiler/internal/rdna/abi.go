package rdna

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

const (
	// maxInlinePush is how many words of push constants may arrive in SGPRs.
	maxInlinePush = 16
	// maxUserSGPRs is how many registers the hardware can fill for the driver.
	maxUserSGPRs = 32
)

type argKey struct {
	kind  isa.ArgKind
	index uint32
}

// arg returns the registers of an argument, which the first call asks for.
func (s *selector) arg(kind isa.ArgKind, index uint32) []operand {
	key := argKey{kind, index}
	if s.args[key] == nil {
		c, n := s1, 1
		if kind >= isa.ArgVertexID || kind == isa.ArgSysval && !ir.Sysval(index).Uniform() {
			c = v1
		}
		if kind == isa.ArgSysval {
			n = int(ir.Sysval(index).Type().Comps)
		} else if kind == isa.ArgAttribute {
			n = 4
		}
		for range n {
			s.args[key] = append(s.args[key], s.newTemp(c))
		}
		s.Args = append(s.Args, isa.Arg{Kind: kind, Index: index})
	}
	return s.args[key]
}

func (s *selector) sysvalArg(v ir.Sysval) []operand { return s.arg(isa.ArgSysval, uint32(v)) }

// defineArgs gives registers to the arguments that were asked for.
func (s *selector) defineArgs(start *instr) {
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

// argumentVGPRs returns how many VGPRs it takes to reach the last argument.
func (p *Program) argumentVGPRs() (n int) {
	for _, def := range p.blocks[0].instrs[0].defs {
		if def.bank == vgpr {
			n = max(n, int(def.reg-isa.V0)+1)
		}
	}
	return n
}

// prologLoads returns the first register of each attribute that a prolog fetches.
// As under RADV, it does not wait for them.
func (p *Program) prologLoads() (regs []isa.Reg) {
	for _, a := range p.Args {
		if a.Kind == isa.ArgAttribute {
			regs = append(regs, a.Reg)
		}
	}
	return regs
}

// pointer widens an address that arrives in one register.
func (s *selector) pointer(kind isa.ArgKind, index uint32) operand {
	return s.cached(cacheKey{kind: cachedPointer, a: uint32(kind), b: index}, func() operand {
		return s.tuple(sgpr, s.arg(kind, index)[0], word(isa.AddressHigh))
	})
}
