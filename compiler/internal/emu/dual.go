package emu

import "github.com/shaderstat/shaderstat/compiler/internal/isa"

func (d *decoder) dual(w, x bitField) {
	d.op, d.execute = isa.VDual, (*wave).dual
	first := v0 + x.bits(31, 24)
	second := v0 + (x.bits(23, 17)<<1 | first&1 ^ 1)
	d.halves = []*instruction{d.half(w.bits(25, 22), first, w), d.half(w.bits(21, 17), second, x)}
	a, b := d.halves[0], d.halves[1]
	for i := range min(a.operands, b.operands) {
		banks := int(isa.DualBanks[i])
		if a.src[i] >= v0 && b.src[i] >= v0 && a.src[i]%banks == b.src[i]%banks {
			panic(violation("reads one bank of registers with both its halves"))
		}
	}
}

// half decodes one operation of a VOPD instruction. The two share a literal.
func (d *decoder) half(code, dst int, sources bitField) *instruction {
	if code >= len(isa.DualOps) || isa.DualOps[code] == nil {
		panic(unmodelled("has an unknown opcode"))
	}
	h := *d
	h.instruction = &instruction{op: isa.DualOps[code], at: d.at, words: d.words, waveSize: d.waveSize, chip: d.chip, dst: dst, literal: d.literal}
	h.src = [4]int{sources.bits(8, 0), v0 + sources.bits(16, 9), int(isa.VCC)}
	h.meaning, h.opSelHigh = semantics()[h.op], 0b111
	h.placeConstant()
	h.finishVector()
	d.words, d.literal, d.hasLiteral = h.words, h.literal, h.hasLiteral
	return h.instruction
}

// dual executes two operations, of which the second does not see the first's result.
func (w *wave) dual(in *instruction) {
	if w.binary.WaveSize != 32 {
		panic(violation("is in a wave of 64"))
	}
	first, second := in.halves[0], in.halves[1]
	register := w.source(first.dst, 0)
	old, wasWritten := *register, w.written[first.dst]
	first.execute(w, first)
	result, isWritten := *register, w.written[first.dst]
	*register, w.written[first.dst] = old, wasWritten
	second.execute(w, second)
	*register, w.written[first.dst] = result, isWritten
}
