package emu

import "github.com/shaderstat/shaderstat/compiler/internal/isa"

// A registerSet has a bit for each source code.
type registerSet [isa.NumRegs / 64]uint64

func (s *registerSet) add(reg int)      { s[reg/64] |= 1 << (reg % 64) }
func (s *registerSet) has(reg int) bool { return s[reg/64]>>(reg%64)&1 != 0 }

func (s *registerSet) addAll(other *registerSet) {
	for i, word := range other {
		s[i] |= word
	}
}

// addOperand adds the registers of an operand, if it is in any.
func (s *registerSet) addOperand(code, words int) {
	for i := 0; i < words && code != int(isa.Null) && (code < sourceZero || code >= v0) && code+i < isa.NumRegs; i++ {
		s.add(code + i)
	}
}

func (s *registerSet) common(other *registerSet) (both registerSet) {
	for i, word := range other {
		both[i] = s[i] & word
	}
	return both
}

func (s *registerSet) meets(other *registerSet) bool { return s.common(other) != registerSet{} }

func registersFrom(first, end int) (s registerSet) {
	for reg := first; reg < end; reg++ {
		s.add(reg)
	}
	return s
}

var (
	allVGPRs   = registersFrom(v0, isa.NumRegs)
	plainSGPRs = registersFrom(0, int(isa.VCC))
	vccHalves  = registersFrom(int(isa.VCC), int(isa.VCC)+2)
	execHalves = registersFrom(int(isa.Exec), int(isa.Exec)+2)
	allButExec = registersFrom(0, int(isa.Exec))
)

// A footprint is the registers of an ALU instruction, for a chip whose hazards depend on them.
type footprint struct {
	reads, writes registerSet
	masks         registerSet // that it reads for a bit in each lane
}

func (in *instruction) findFootprint() {
	switch {
	case in.halves != nil:
		for _, half := range in.halves {
			half.findFootprint()
			in.reads.addAll(&half.reads)
			in.writes.addAll(&half.writes)
		}
	case in.op.Format.IsVALU():
		in.findVectorFootprint()
	case in.op.Class == isa.ClassSALU:
		in.findScalarFootprint()
	}
}

func (in *instruction) findVectorFootprint() {
	for i, t := range in.types[:in.operands] {
		in.reads.addOperand(in.src[i], t.Dwords(in.waveSize))
		if t == isa.Mask && in.src[i] != int(isa.Exec) {
			in.masks.addOperand(in.src[i], t.Dwords(in.waveSize))
		}
	}
	in.writes.addOperand(in.dst, in.op.Dst.Dwords(in.waveSize))
	switch {
	case in.op.Has(isa.Carries):
		in.writes.addOperand(in.carryDst, in.waveSize/32)
	case in.op == isa.VWritelaneB32:
		in.reads.add(in.dst)
	case in.op == isa.VSwapB32 || in.op == isa.VSwapB16:
		in.reads.add(in.dst)
		in.writes.add(in.src[0])
	}
}

func (in *instruction) findScalarFootprint() {
	for i, t := range in.op.Src {
		in.reads.addOperand(in.src[i], t.Dwords(0))
	}
	in.writes.addOperand(in.dst, in.op.Dst.Dwords(0))
	if in.op == isa.SMovkI32 || in.op == isa.SCmovkI32 || in.op == isa.SGetregB32 {
		in.writes.addOperand(in.dst, 1)
	}
	if in.op.Has(isa.WritesExec) {
		in.writes.addAll(&execHalves)
	}
}
