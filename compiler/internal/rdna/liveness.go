package rdna

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
)

// computeLiveness sets each block's liveIn and liveOut, in order of temp, and
// each operand's kill. It walks up from each use to the definition, along the
// graph of the temp's bank, so its cost is the size of its result. Temps
// that are in memory from the start are left out.
func computeLiveness(p *Program, inMemory ...temp) {
	type use struct {
		temp  temp
		block *block
		atEnd bool // by a phi of a successor
	}
	home := make([]*block, len(p.classes))
	ignored := make([]bool, len(p.classes))
	for _, t := range inMemory {
		ignored[t] = true
	}
	var uses []use
	for _, b := range p.blocks {
		b.liveIn, b.liveOut = b.liveIn[:0], b.liveOut[:0]
		for _, in := range b.instrs {
			for i, o := range in.args {
				switch {
				case !o.isTemp() || ignored[o.temp]:
				case in.isPhi():
					uses = append(uses, use{o.temp, b.phiPreds(in)[i], true})
				case home[o.temp] != b:
					uses = append(uses, use{o.temp, b, false})
				}
			}
			for _, def := range in.defs {
				home[def.temp] = b
			}
		}
	}
	slices.SortFunc(uses, func(a, b use) int { return cmp.Compare(a.temp, b.temp) })
	var work []use
	for _, u := range uses {
		for work = append(work, u); len(work) > 0; {
			u, work = work[len(work)-1], work[:len(work)-1]
			b := u.block
			if u.atEnd && !addLast(&b.liveOut, u.temp) || home[u.temp] == b || !addLast(&b.liveIn, u.temp) {
				continue
			}
			preds := b.preds[p.classes[u.temp].bank]
			if len(preds) == 0 {
				panic(fault.Internal.Errorf("temporary %d is used where it is not defined", u.temp))
			}
			for _, pred := range preds {
				work = append(work, use{u.temp, pred, true})
			}
		}
	}
	markKills(p)
}

// addLast appends t unless it is last already, and reports whether it did.
func addLast(list *[]temp, t temp) bool {
	if n := len(*list); n > 0 && (*list)[n-1] == t {
		return false
	}
	*list = append(*list, t)
	return true
}

func markKills(p *Program) {
	liveIn := make([]*block, len(p.classes)) // the block in which a temp was last seen live
	for _, b := range p.blocks {
		for _, t := range b.liveOut {
			liveIn[t] = b
		}
		for _, in := range slices.Backward(b.instrs) {
			for i := range in.defs {
				def := &in.defs[i]
				def.kill = def.isTemp() && liveIn[def.temp] != b
			}
			for i := range in.args {
				if o := &in.args[i]; o.isTemp() && !in.isPhi() {
					o.kill, liveIn[o.temp] = liveIn[o.temp] != b, b
				}
			}
		}
	}
}

// A demand is a number of registers in each bank.
type demand [len(banks)]int

func (d demand) atLeast(e demand) demand { return demand{max(d[0], e[0]), max(d[1], e[1])} }

func (p *Program) demandOf(temps []temp) (d demand) {
	for _, t := range temps {
		d[p.classes[t].bank] += int(p.classes[t].size)
	}
	return d
}

// step takes the registers that are live before in, and returns those that it
// needs while it runs, and those live after it.
func (in *instr) step(live demand) (during, after demand) {
	during, after = live, live
	for i := range in.args {
		if o := &in.args[i]; o.kill {
			after[o.bank] -= int(o.size)
		}
	}
	if !in.has(flagEarlyDefs | flagNoHelpers) {
		during = after
	}
	for i := range in.defs {
		if def := &in.defs[i]; def.isTemp() {
			if during[def.bank] += int(def.size); !def.kill {
				after[def.bank] += int(def.size)
			}
		}
	}
	return during.atLeast(live), after
}

// peakDemand returns the most registers that are live at once.
func (p *Program) peakDemand() (peak demand) {
	for _, b := range p.blocks {
		live := p.demandOf(b.liveIn)
		peak = peak.atLeast(live)
		for _, in := range b.instrs {
			var during demand
			during, live = in.step(live)
			peak = peak.atLeast(during)
		}
	}
	return peak
}
