package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// chooseEncodings gives each instruction its shortest form, now that its
// registers are known.
func chooseEncodings(p *Program) {
	for _, b := range p.blocks {
		for _, in := range b.instrs {
			switch {
			case in.op == isa.SMov.B32 && isLiteral(in.args[0], isa.B32) && int32(in.args[0].value) == int32(int16(in.args[0].value)):
				in.op, in.imm, in.args = isa.SMovkI32, int32(uint16(in.args[0].value)), nil
			case in.op == isa.VFma.For(32) || in.op == isa.VFma.For(16):
				shortenFma(in)
			case in.op.Format >= isa.VOP1 && in.op.Format <= isa.VOPC && !in.has(flagDPP) && !in.usesSDWA():
				shorten(in)
			}
		}
	}
}

// hasModifiers reports whether in needs a field that only VOP3 has.
func hasModifiers(in *instr) bool {
	for i := range in.args {
		if in.args[i].neg || in.args[i].abs {
			return true
		}
	}
	return in.has(outputModifiers)
}

// shorten fits in to its own format, whose second operand must be a VGPR and
// whose lane mask must be VCC, or else marks it as long.
func shorten(in *instr) {
	args := in.args
	for size, add := range isa.VAdd[:2] {
		if in.op == add && args[0].neg != args[1].neg {
			if in.op = isa.VSub[size]; args[0].neg {
				args[0], args[1] = args[1], args[0]
			}
			args[1].neg = false
		}
	}
	if len(args) > 1 && !args[1].inVGPR() && args[0].inVGPR() && in.op.Swapped != nil {
		in.op, args[0], args[1] = in.op.Swapped, args[1], args[0]
	}
	if hasModifiers(in) || len(args) > 1 && !args[1].inVGPR() ||
		in.op.Format == isa.VOPC && in.defs[0].reg != isa.VCC || in.op == isa.VCndmaskB32 && args[2].reg != isa.VCC {
		in.flags |= flagLong
	}
}

func shortenFma(in *instr) {
	args, size := in.args, uint8(32)
	if in.op.Dst == isa.F16 {
		size = 16
	}
	// A constant factor can take the other's sign.
	for i := range 2 {
		if other := &args[1-i]; args[i].isConst() && other.neg && isLiteral(args[i], in.op.Dst) &&
			(!args[2].isConst() || args[2].value != args[i].value) {
			args[i].value, other.neg = args[i].value^ir.SignBit(size), false
		}
	}
	if hasModifiers(in) {
		return
	}
	if !args[1].inVGPR() {
		args[0], args[1] = args[1], args[0]
	}
	switch {
	case !args[1].inVGPR():
	case args[2].inVGPR() && args[2].reg == in.defs[0].reg:
		in.op, in.args = isa.VFmac.For(size), args[:2]
	case size == 32 && isLiteral(args[2], isa.F32) && !isLiteral(args[0], isa.F32):
		in.op = isa.VFmaakF32
	case size == 32 && isLiteral(args[0], isa.F32) && args[2].inVGPR():
		in.op, args[0], args[1] = isa.VFmamkF32, args[1], args[0]
	}
}
