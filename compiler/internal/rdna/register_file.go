package rdna

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A registerFile says what each register holds at one point of the program.
type registerFile struct {
	holder [isa.NumRegs]temp
	// reserved gives the position until which a group would like a register.
	reserved [isa.NumRegs]int
	position int
	// Each bank may use the registers from first to end, and has so far used
	// those below top. VCC is only taken on purpose.
	first, end, top [len(banks)]isa.Reg
}

func (f *registerFile) fill(r isa.Reg, c class, t temp) {
	for i := range isa.Reg(c.size) {
		f.holder[r+i] = t
	}
	if r != isa.VCC {
		f.top[c.bank] = max(f.top[c.bank], r+isa.Reg(c.size))
	}
}

// isFree reports whether a class can be put at r.
func (f *registerFile) isFree(r isa.Reg, c class) bool {
	if r < f.first[c.bank] || int(r)+int(c.size) > int(f.end[c.bank]) || int(r)%c.alignment() != 0 {
		return false
	}
	for _, t := range f.holder[r:][:c.size] {
		if t != 0 {
			return false
		}
	}
	return true
}

// bestFit returns a place for a class in the smallest gap that has one, so that
// larger gaps stay for vectors. A polite search keeps out of reserved registers.
func (f *registerFile) bestFit(c class, polite bool) (best isa.Reg, ok bool) {
	end, size, align := int(f.end[c.bank]), int(c.size), c.alignment()
	smallest := isa.NumRegs
	for r := int(f.first[c.bank]); r < end && smallest > size; r++ {
		start := r
		for r < end && f.holder[r] == 0 && (!polite || f.reserved[r] <= f.position) {
			if r++; r >= int(f.top[c.bank])+8 && r-start >= size+align {
				r = end // nothing lies beyond
			}
		}
		gap := r - start
		if r == end {
			gap = isa.NumRegs - 1 // the last resort, since it raises the count
		}
		if at := (start + align - 1) / align * align; at+size <= r && gap < smallest {
			best, ok, smallest = isa.Reg(at), true, gap
		}
	}
	return best, ok
}

// residents returns the temps in n registers from r on.
func (f *registerFile) residents(r isa.Reg, n int) (temps []temp) {
	for _, t := range f.holder[r:][:n] {
		if t != 0 {
			addLast(&temps, t)
		}
	}
	return temps
}

// makeRoom places in's results of one bank when result i has found no gap, and
// puts a copy before in that moves other temps out of the way.
func (a *allocator) makeRoom(in *instr, k bank, i int) {
	var results, killed []temp
	for n, def := range in.defs {
		if def.isTemp() && def.bank == k {
			if results = append(results, def.temp); n < i {
				a.release(def.temp)
			}
		}
	}
	// The copy runs before in, which still needs its killed operands.
	for _, o := range in.args {
		if o.kill && o.bank == k && a.holder[a.where[o.temp]] == 0 && a.where[o.temp] != isa.VCC {
			killed = append(killed, o.temp)
		}
	}
	temps := append(a.residents(a.first[k], int(a.end[k]-a.first[k])), killed...)
	before := a.locate(temps)
	if len(results) > 1 || !a.clearWindow(results[0], killed) {
		a.rearrange(k, results, killed)
	}
	move := a.newInstr(opCopy, nil)
	for n, t := range temps {
		if size := int(a.classes[t].size); before[n] != a.where[t] {
			move.defs, move.args = append(move.defs, register(a.where[t], size)), append(move.args, register(before[n], size))
		}
	}
	a.out = append(a.out, move)
}

// clearWindow puts t where the fewest registers are in its way, if those have
// somewhere else to go.
func (a *allocator) clearWindow(t temp, killed []temp) bool {
	type window struct {
		start isa.Reg
		cost  int
	}
	c := a.classes[t]
	var windows []window
	for r := a.first[c.bank]; r+isa.Reg(c.size) <= a.end[c.bank]; r += isa.Reg(c.alignment()) {
		w := window{start: r}
		for _, e := range a.residents(r, int(c.size)) {
			if w.cost += int(a.classes[e].size); a.loading[e] {
				w.cost += int(c.size)
			}
		}
		windows = append(windows, w)
	}
	slices.SortStableFunc(windows, func(v, w window) int { return v.cost - w.cost })
	for _, w := range windows {
		trial, evicted := a.registerFile, a.residents(w.start, int(c.size))
		for _, e := range evicted {
			trial.fill(a.where[e], a.classes[e], 0)
		}
		for _, e := range killed {
			trial.fill(a.where[e], a.classes[e], e)
		}
		trial.fill(w.start, c, t)
		if places, ok := a.fitAll(&trial, evicted); ok {
			for _, e := range evicted {
				a.release(e)
			}
			for n, e := range evicted {
				a.put(e, places[n])
			}
			a.put(t, w.start)
			return true
		}
	}
	return false
}

// fitAll sorts temps with the largest first, and finds each a place in f.
func (a *allocator) fitAll(f *registerFile, temps []temp) (places []isa.Reg, ok bool) {
	slices.SortStableFunc(temps, func(t, u temp) int { return cmp.Compare(a.classes[u].size, a.classes[t].size) })
	for _, t := range temps {
		r, ok := f.bestFit(a.classes[t], false)
		if !ok {
			return nil, false
		}
		f.fill(r, a.classes[t], t)
		places = append(places, r)
	}
	return places, true
}

// rearrange packs a whole bank. The results and the killed operands both start
// at its first register.
func (a *allocator) rearrange(k bank, results, killed []temp) {
	start := a.compact(k, max(a.demandOf(results)[k], a.demandOf(killed)[k]))
	for _, temps := range [][]temp{killed, results} {
		slices.SortStableFunc(temps, func(t, u temp) int { return cmp.Compare(a.classes[u].size, a.classes[t].size) })
		r := start
		for _, t := range temps {
			a.where[t] = r
			r += isa.Reg(a.classes[t].size)
		}
	}
	for _, t := range results {
		a.put(t, a.where[t])
	}
}

// compact frees the first n registers of a bank, and returns the first. Temps
// keep their places where they can.
func (a *allocator) compact(k bank, n int) isa.Reg {
	first, all := a.first[k], int(a.end[k]-a.first[k])
	for _, reach := range []int{n, all} {
		trial, moved := a.registerFile, a.residents(first, reach)
		for _, t := range moved {
			trial.fill(a.where[t], a.classes[t], 0)
		}
		trial.fill(first, class{k, uint8(n)}, -1)
		if places, ok := a.fitAll(&trial, moved); ok {
			trial.fill(first, class{k, uint8(n)}, 0)
			a.registerFile = trial
			for i, t := range moved {
				a.where[t] = places[i]
			}
			return first
		}
	}
	panic(fault.Internal.Errorf("the registers do not fit"))
}
