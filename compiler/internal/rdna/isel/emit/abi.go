package emit

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// maxUserSGPRs is how many registers the hardware can fill for the driver.
const maxUserSGPRs = 32

// roomySGPRs is how many it can fill in any stage.
const roomySGPRs = 16

type argKey struct {
	kind  isa.ArgKind
	index uint32
}

// Arg returns the registers of an argument, which the first call asks for.
func (s *Emitter) Arg(kind isa.ArgKind, index uint32) []mir.Operand {
	key := argKey{kind, index}
	if s.args[key] == nil {
		c, n := mir.S1, 1
		if kind >= isa.ArgVertexID || kind == isa.ArgSysval && !ir.Sysval(index).Uniform() {
			c = mir.V1
		}
		switch kind {
		case isa.ArgSysval:
			n = int(ir.Sysval(index).Type().Comps)
		case isa.ArgAttribute:
			n = 4
		}
		for range n {
			s.args[key] = append(s.args[key], s.NewTemp(c))
		}
		s.Args = append(s.Args, isa.Arg{Kind: kind, Index: index})
	}
	return s.args[key]
}

// HasArg reports whether an argument has been asked for.
func (s *Emitter) HasArg(kind isa.ArgKind, index uint32) bool {
	return s.args[argKey{kind, index}] != nil
}

// SysvalArg is arg for a system value.
func (s *Emitter) SysvalArg(v ir.Sysval) []mir.Operand { return s.Arg(isa.ArgSysval, uint32(v)) }

// DefineArgs gives registers to the arguments that were asked for.
func (s *Emitter) DefineArgs(start *mir.Instr) {
	slices.SortFunc(s.Args, func(a, b isa.Arg) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Index, b.Index)) })
	next := [...]isa.Reg{mir.SGPR: 0, mir.VGPR: isa.V0}
	pairs := s.hasRoomForPairs()
	for i := range s.Args {
		a := &s.Args[i]
		regs := s.args[argKey{a.Kind, a.Index}]
		a.Reg = next[regs[0].Bank]
		if pairs && s.isWidened(regs[0]) {
			a.Reg += a.Reg % 2
			next[mir.SGPR] = a.Reg + 2
		}
		// Fragment inputs are packed, but these have their own places.
		switch id := ir.Sysval(a.Index); {
		case a.Kind == isa.ArgConnectivity:
			a.Reg = isa.V0
		case a.Kind == isa.ArgSysval && s.Interface.IsMerged(): // those of the primitive come first
		case s.NGG && regs[0].Bank == mir.VGPR:
			a.Reg = max(a.Reg, isa.V0+nggPlace(a))
		case a.Kind == isa.ArgInstanceID:
			a.Reg = max(a.Reg, isa.V0+3)
		case a.Kind == isa.ArgAttribute:
			a.Reg = max(a.Reg, isa.V0+4)
		case a.Kind == isa.ArgSysval && id >= ir.LocalIDX && id <= ir.LocalIDZ:
			a.Reg = isa.V0 + isa.Reg(id-ir.LocalIDX)
		}
		for k, def := range regs {
			def.Reg = a.Reg + isa.Reg(k)
			start.Defs, next[def.Bank] = append(start.Defs, def), max(next[def.Bank], def.Reg+1)
		}
	}
	entry := s.Blocks[0]
	entry.Instrs = slices.Insert(entry.Instrs, 1, s.pointers...)
	if next[mir.SGPR] > maxUserSGPRs {
		panic(fault.Limit.Errorf("descriptor sets and other arguments need more than %d SGPRs", maxUserSGPRs))
	}
}

// nggPlace returns the first VGPR that an argument of an NGG wave can have. Those of
// its primitive come before those of its vertex.
func nggPlace(a *isa.Arg) isa.Reg {
	switch a.Kind {
	case isa.ArgInstanceID:
		return 8
	case isa.ArgAttribute:
		return 9
	}
	return 5
}

// Pointer widens an address that arrives in one register, once, as the wave starts.
func (s *Emitter) Pointer(kind isa.ArgKind, index uint32) mir.Operand {
	low := s.Arg(kind, index)[0]
	i := slices.IndexFunc(s.pointers, func(in *mir.Instr) bool { return in.Args[0] == low })
	if i < 0 {
		i = len(s.pointers)
		s.pointers = append(s.pointers, s.NewInstr(mir.OpVector, s.One(s.NewTemp(mir.SGPR.Class(2))), low, mir.Word(isa.AddressHigh)))
	}
	return s.pointers[i].Defs[0]
}

// isWidened reports whether an argument is the low word of a [Emitter.Pointer].
func (s *Emitter) isWidened(arg mir.Operand) bool {
	return slices.ContainsFunc(s.pointers, func(in *mir.Instr) bool { return in.Args[0] == arg })
}

// hasRoomForPairs reports whether each pointer can have a register left free after it,
// so that it is widened where it stands.
func (s *Emitter) hasRoomForPairs() bool {
	n := 2 * len(s.pointers)
	for _, regs := range s.args {
		if regs[0].Bank == mir.SGPR {
			n += len(regs)
		}
	}
	return n <= roomySGPRs
}

// ScalarLoad loads from a descriptor or an address, at a sum of offsets.
func (s *Emitter) ScalarLoad(op *isa.Op, base, offset mir.Operand, imm uint32) mir.Operand {
	if imm > s.Target.MaxScalarOffset {
		offset, imm = s.Add(offset, imm), 0
		if offset.IsConst() {
			offset = s.Define(mir.OpCopy, mir.S1, offset)
		}
	}
	result := s.Define(op, mir.SGPR.Class(op.Bytes/4), base, offset)
	s.Last().Imm = int32(imm)
	return result
}
