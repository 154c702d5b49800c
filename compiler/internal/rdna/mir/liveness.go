package mir

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
)

// ComputeLiveness sets each block's LiveIn and LiveOut, in order of temp, and
// each operand's Kill. It walks up from each use to the definition, along the
// graph of the temp's bank, so its cost is the size of its result. Temps
// that are in memory from the start are left out.
func ComputeLiveness(p *Program, inMemory ...Temp) {
	type use struct {
		temp  Temp
		block *Block
		atEnd bool // by a phi of a successor
	}
	home := make([]*Block, len(p.Classes))
	ignored := make([]bool, len(p.Classes))
	for _, t := range inMemory {
		ignored[t] = true
	}
	var uses []use
	for _, b := range p.Blocks {
		b.LiveIn, b.LiveOut = b.LiveIn[:0], b.LiveOut[:0]
		for _, in := range b.Instrs {
			for i, o := range in.Args {
				switch {
				case !o.IsTemp() || ignored[o.Temp]:
				case in.IsPhi():
					uses = append(uses, use{o.Temp, b.PhiPreds(in)[i], true})
				case home[o.Temp] != b:
					uses = append(uses, use{o.Temp, b, false})
				}
			}
			for _, def := range in.Defs {
				home[def.Temp] = b
			}
		}
	}
	slices.SortFunc(uses, func(a, b use) int { return cmp.Compare(a.temp, b.temp) })
	var work []use
	for _, u := range uses {
		for work = append(work, u); len(work) > 0; {
			u, work = work[len(work)-1], work[:len(work)-1]
			b := u.block
			if u.atEnd && !AddLast(&b.LiveOut, u.temp) || home[u.temp] == b || !AddLast(&b.LiveIn, u.temp) {
				continue
			}
			preds := b.Preds[p.Classes[u.temp].Bank]
			if len(preds) == 0 {
				panic(fault.Internal.Errorf("temporary %d is used where it is not defined", u.temp))
			}
			for _, pred := range preds {
				work = append(work, use{u.temp, pred, true})
			}
		}
	}
	MarkKills(p, p.Blocks)
}

// AddLast appends t unless it is last already, and reports whether it did.
func AddLast(list *[]Temp, t Temp) bool {
	if n := len(*list); n > 0 && (*list)[n-1] == t {
		return false
	}
	*list = append(*list, t)
	return true
}

// MarkKills sets each operand's Kill in some blocks, whose LiveOut is current.
func MarkKills(p *Program, blocks []*Block) {
	liveIn := make([]*Block, len(p.Classes)) // the block in which a temp was last seen live
	for _, b := range blocks {
		for _, t := range b.LiveOut {
			liveIn[t] = b
		}
		for _, in := range slices.Backward(b.Instrs) {
			for i := range in.Defs {
				def := &in.Defs[i]
				def.Kill = def.IsTemp() && liveIn[def.Temp] != b
			}
			for i := range in.Args {
				if o := &in.Args[i]; o.IsTemp() && !in.IsPhi() {
					o.Kill, liveIn[o.Temp] = liveIn[o.Temp] != b, b
				}
			}
		}
	}
}

// A Demand is a number of registers in each bank.
type Demand [len(Banks)]int

// AtLeast returns the greater demand in each bank.
func (d Demand) AtLeast(e Demand) Demand { return Demand{max(d[0], e[0]), max(d[1], e[1])} }

// DemandOf returns the registers that some temporaries take.
func (p *Program) DemandOf(temps []Temp) (d Demand) {
	for _, t := range temps {
		d[p.Classes[t].Bank] += int(p.Classes[t].Size)
	}
	return d
}

// Step takes the registers that are live before in, and returns those that it
// needs while it runs, and those live after it.
func (in *Instr) Step(live Demand) (during, after Demand) {
	during, after = live, live
	for i := range in.Args {
		if o := &in.Args[i]; o.Kill {
			after[o.Bank] -= int(o.Size)
		}
	}
	if !in.Has(FlagEarlyDefs | FlagNoHelpers) {
		during = after
	}
	for i := range in.Defs {
		if def := &in.Defs[i]; def.IsTemp() {
			during[def.Bank] += int(def.Size)
			if !def.Kill {
				after[def.Bank] += int(def.Size)
			}
		}
	}
	return during.AtLeast(live), after
}

// PeakDemand returns the most registers that are live at once.
func (p *Program) PeakDemand() (peak Demand) {
	for _, b := range p.Blocks {
		peak = peak.AtLeast(p.PeakIn(b))
	}
	return peak
}

// PeakIn is [Program.PeakDemand] for one block.
func (p *Program) PeakIn(b *Block) Demand {
	live := p.DemandOf(b.LiveIn)
	peak := live
	for _, in := range b.Instrs {
		var during Demand
		during, live = in.Step(live)
		peak = peak.AtLeast(during)
	}
	return peak
}
