package sched

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// widenReach is how far apart two loads may be to become one, in instructions.
// The later one's registers are taken for that much longer.
const widenReach = 48

// widenScalarLoads joins loads of a buffer's neighbouring vectors, such as the
// columns of a matrix. The IR has no vector of more than four words.
func widenScalarLoads(p *mir.Program) {
	for _, b := range p.Blocks {
		for _, narrow := range []*isa.Op{isa.SBufferLoadDwordx4, isa.SBufferLoadDwordx8} {
			for i := 0; i < len(b.Instrs); i++ {
				if b.Instrs[i].Op == narrow {
					widen(p, b, i)
				}
			}
		}
	}
}

// widen joins the load at a position to a later one, if they make an aligned pair.
func widen(p *mir.Program, b *mir.Block, at int) {
	first := b.Instrs[at]
	if first.Args[1].IsTemp() {
		return
	}
	bytes := int32(first.Op.Bytes)
	later := b.Instrs[at:min(at+widenReach, len(b.Instrs))]
	distance := slices.IndexFunc(later, func(in *mir.Instr) bool {
		return in.Op == first.Op && in.Imm == first.Imm^bytes && in.Flags == first.Flags && slices.Equal(in.Args, first.Args)
	})
	if distance < 0 {
		return
	}
	// Selection has put a split after each load, which alone reads its result.
	low, high := later[:2], b.Instrs[at+distance:][:2]
	if high[0].Imm < low[0].Imm {
		low, high = high, low
	}
	whole := p.NewTemp(mir.SGPR.Class(int(bytes) / 2))
	wide := p.NewInstr(isa.SBufferLoad[2*int(bytes)], p.One(whole), first.Args...)
	wide.Imm, wide.Flags = low[0].Imm, first.Flags
	split := p.NewInstr(mir.OpSplit, slices.Concat(low[1].Defs, high[1].Defs), whole)
	wide.Origin, split.Origin = first.Origin, first.Origin
	b.Instrs = slices.Delete(b.Instrs, at+distance, at+distance+2)
	b.Instrs[at], b.Instrs[at+1] = wide, split
}
