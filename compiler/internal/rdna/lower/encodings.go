package lower

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// ChooseEncodings gives each instruction its shortest form, now that its
// registers are known.
func ChooseEncodings(p *mir.Program) {
	for _, b := range p.Blocks {
		for _, in := range b.Instrs {
			switch {
			case in.Op == isa.SMov.B32 && mir.IsLiteral(in.Args[0], isa.B32) && int32(in.Args[0].Value) == int32(int16(in.Args[0].Value)):
				in.Op, in.Imm, in.Args = isa.SMovkI32, int32(uint16(in.Args[0].Value)), nil
			case in.Op == isa.VFma.For(32) || in.Op == isa.VFma.For(16):
				if reachesAll(p.Target, in) {
					shortenFma(in)
				}
			case in.Op.Format >= isa.VOP1 && in.Op.Format <= isa.VOPC && !in.Has(mir.FlagDPP) && !in.UsesSDWA():
				shorten(in)
				if !reachesAll(p.Target, in) {
					in.Flags |= mir.FlagLong
				}
			}
		}
	}
}

// reaches reports whether a short instruction can name an operand of a type.
func reaches(target *mir.Target, t isa.Type, o mir.Operand) bool {
	return !target.HalfRegisters || t != isa.F16 || !o.InVGPR() || o.Reg < isa.V0+128
}

func reachesAll(target *mir.Target, in *mir.Instr) bool {
	for i, o := range in.Args {
		if !reaches(target, mir.SourceType(in, i), o) {
			return false
		}
	}
	return reaches(target, in.Op.Dst, in.Defs[0])
}

// hasModifiers reports whether in needs a field that only VOP3 has.
func hasModifiers(in *mir.Instr) bool {
	for i := range in.Args {
		if in.Args[i].Modifiers != (mir.Modifiers{}) {
			return true
		}
	}
	return in.Has(mir.OutputModifiers)
}

// shorten fits in to its own format, whose second operand must be a VGPR and
// whose lane mask must be VCC, or else marks it as long.
func shorten(in *mir.Instr) {
	args := in.Args
	for size, add := range isa.VAdd[:2] {
		if in.Op == add && args[0].Neg != args[1].Neg {
			in.Op = isa.VSub[size]
			if args[0].Neg {
				args[0], args[1] = args[1], args[0]
			}
			args[1].Neg = false
		}
	}
	if len(args) > 1 && !args[1].InVGPR() && args[0].InVGPR() && in.Op.Swapped != nil {
		in.Op, args[0], args[1] = in.Op.Swapped, args[1], args[0]
	}
	if hasModifiers(in) || len(args) > 1 && !args[1].InVGPR() ||
		in.Op.Format == isa.VOPC && in.Defs[0].Reg != isa.VCC || in.ReadsMask() && args[2].Reg != isa.VCC ||
		in.Op.Has(isa.Carries) && in.Defs[1].Reg != isa.VCC {
		in.Flags |= mir.FlagLong
	}
}

func shortenFma(in *mir.Instr) {
	args, size := in.Args, uint8(32)
	if in.Op.Dst == isa.F16 {
		size = 16
	}
	// A constant factor can take the other's sign.
	for i := range 2 {
		if other := &args[1-i]; args[i].IsConst() && other.Neg && mir.IsLiteral(args[i], in.Op.Dst) &&
			(!args[2].IsConst() || args[2].Value != args[i].Value) {
			args[i].Value, other.Neg = args[i].Value^ir.SignBit(size), false
		}
	}
	if hasModifiers(in) {
		return
	}
	if !args[1].InVGPR() {
		args[0], args[1] = args[1], args[0]
	}
	switch {
	case !args[1].InVGPR():
	case args[2].InVGPR() && args[2].Reg == in.Defs[0].Reg:
		in.Op, in.Args = isa.VFmac.For(size), args[:2]
	case size == 32 && mir.IsLiteral(args[2], isa.F32) && !mir.IsLiteral(args[0], isa.F32):
		in.Op = isa.VFmaakF32
	case size == 32 && mir.IsLiteral(args[0], isa.F32) && args[2].InVGPR():
		in.Op, args[0], args[1] = isa.VFmamkF32, args[1], args[0]
	}
}
