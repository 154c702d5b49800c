package sched

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// relieve puts off loads and arithmetic until their results are needed, if that frees
// enough registers for another wave. It returns how many VGPRs are then live at most.
//
//	a = load; b = load; f(a); g(b)    becomes    a = load; f(a); b = load; g(b)
func relieve(p *mir.Program) (vgprs int) {
	before := p.Counts.PreVGPRs
	waves := wavesWith(p, before)
	if waves == wavesWith(p, 0) {
		return before
	}
	r := reliever{waiting: make([]*mir.Instr, len(p.Classes))}
	var crowded []*mir.Block
	var orders [][]*mir.Instr
	for _, b := range p.Blocks {
		if wavesWith(p, p.PeakIn(b)[mir.VGPR]) == waves {
			crowded, orders = append(crowded, b), append(orders, b.Instrs)
			b.Instrs = r.reorder(b)
		}
	}
	mir.MarkKills(p, crowded)
	after := p.PeakDemand()
	if wavesWith(p, after[mir.VGPR]) > waves && after[mir.SGPR] <= p.Limit(mir.SGPR) {
		return after[mir.VGPR]
	}
	for i, b := range crowded {
		b.Instrs = orders[i]
	}
	mir.MarkKills(p, crowded)
	return before
}

// wavesWith returns the occupancy of a program in which so many VGPRs are live.
func wavesWith(p *mir.Program, vgprs int) int {
	return max(p.Waves(min(vgprs+p.LaneTemps, p.Target.VGPRs)), 1)
}

type reliever struct {
	waiting []*mir.Instr // by temp: its instruction, while that is put off
	putOff  []*mir.Instr // in order, with those that have since been placed
	out     []*mir.Instr
}

func (r *reliever) reorder(b *mir.Block) []*mir.Instr {
	r.out = make([]*mir.Instr, 0, len(b.Instrs))
	for i, in := range b.Instrs {
		if canWait(in) {
			r.putOff = append(r.putOff, in)
			for _, def := range in.Defs {
				r.waiting[def.Temp] = in
			}
			continue
		}
		if in.HasEffect() || in.Op == mir.OpBarrier || setsUpBranch(b, i) {
			r.placeAll()
		}
		r.place(in)
	}
	r.placeAll()
	return r.out
}

// setsUpBranch reports whether the instruction at a position may give SCC to something
// that nothing is put off past, and from which it must not be parted. Other readers
// of SCC may stand between the two.
func setsUpBranch(b *mir.Block, at int) bool {
	for _, next := range b.Instrs[at+1:] {
		switch {
		case !next.Op.Has(isa.ReadsSCC):
			return false
		case next.HasEffect():
			return true
		}
	}
	return b.Branch != nil
}

// canWait reports whether in holds no more registers before it runs than after.
func canWait(in *mir.Instr) bool {
	if in.HasEffect() || in.IsPhi() || in.Has(mir.FlagGLC) || in.Op.Has(isa.ReadsSCC|isa.WritesSCC) || len(in.Defs) == 0 {
		return false
	}
	gain := 0
	for _, def := range in.Defs {
		if !def.IsTemp() || def.Bank != mir.VGPR {
			return false
		}
		gain += int(def.Size)
	}
	for _, o := range in.Args {
		if o.Kill && o.Bank == mir.VGPR {
			gain -= int(o.Size)
		}
	}
	return gain >= 0
}

// place appends an instruction, after those that it has been waiting for.
func (r *reliever) place(in *mir.Instr) {
	for _, def := range in.Defs {
		r.waiting[def.Temp] = nil
	}
	for _, o := range in.Args {
		if o.IsTemp() && r.waiting[o.Temp] != nil {
			r.place(r.waiting[o.Temp])
		}
	}
	r.out = append(r.out, in)
}

func (r *reliever) placeAll() {
	for _, in := range r.putOff {
		if r.waiting[in.Defs[0].Temp] != nil {
			r.place(in)
		}
	}
	r.putOff = slices.Delete(r.putOff, 0, len(r.putOff))
}
