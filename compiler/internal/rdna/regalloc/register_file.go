package regalloc

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// A registerFile says what each register holds at one point of the program.
type registerFile struct {
	holder [isa.NumRegs]mir.Temp
	// reserved gives the position until which a group would like a register.
	reserved [isa.NumRegs]int
	position int
	// Each bank may use the registers from first to end, and has so far used
	// those below top. VCC is only taken on purpose.
	first, end, top [len(mir.Banks)]isa.Reg
}

func (f *registerFile) fill(r isa.Reg, c mir.Class, t mir.Temp) {
	for i := range isa.Reg(c.Size) {
		f.holder[r+i] = t
	}
	if r != isa.VCC {
		f.top[c.Bank] = max(f.top[c.Bank], r+isa.Reg(c.Size))
	}
}

// isFree reports whether a class can be put at r.
func (f *registerFile) isFree(r isa.Reg, c mir.Class) bool {
	if r < f.first[c.Bank] || int(r)+int(c.Size) > int(f.end[c.Bank]) || int(r)%c.Alignment() != 0 {
		return false
	}
	for _, t := range f.holder[r:][:c.Size] {
		if t != 0 {
			return false
		}
	}
	return true
}

// bestFit returns a place for a class in the smallest gap that has one, so that
// larger gaps stay for vectors. A polite search keeps out of reserved registers.
func (f *registerFile) bestFit(c mir.Class, polite bool) (best isa.Reg, ok bool) {
	end, size, align := int(f.end[c.Bank]), int(c.Size), c.Alignment()
	smallest := isa.NumRegs
	for r := int(f.first[c.Bank]); r < end && smallest > size; r++ {
		start := r
		for r < end && f.holder[r] == 0 && (!polite || f.reserved[r] <= f.position) {
			r++
			if r >= int(f.top[c.Bank])+8 && r-start >= size+align {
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
func (f *registerFile) residents(r isa.Reg, n int) (temps []mir.Temp) {
	for _, t := range f.holder[r:][:n] {
		if t != 0 {
			mir.AddLast(&temps, t)
		}
	}
	return temps
}

// makeRoom places in's results of one bank when result i has found no gap, and
// puts a copy before in that moves other temps out of the way.
func (a *allocator) makeRoom(in *mir.Instr, k mir.Bank, i int) {
	var results, killed []mir.Temp
	for n, def := range in.Defs {
		if def.IsTemp() && def.Bank == k {
			results = append(results, def.Temp)
			if n < i {
				a.release(def.Temp)
			}
		}
	}
	// The copy runs before in, which still needs its killed operands.
	for _, o := range in.Args {
		if o.Kill && o.Bank == k && a.holder[a.where[o.Temp]] == 0 && a.where[o.Temp] != isa.VCC {
			killed = append(killed, o.Temp)
		}
	}
	temps := append(a.residents(a.first[k], int(a.end[k]-a.first[k])), killed...)
	before := a.locate(temps)
	if len(results) > 1 || !a.clearWindow(results[0], killed) {
		a.rearrange(k, results, killed)
	}
	move := a.NewInstr(mir.OpCopy, nil)
	for n, t := range temps {
		if size := int(a.Classes[t].Size); before[n] != a.where[t] {
			move.Defs, move.Args = append(move.Defs, mir.Register(a.where[t], size)), append(move.Args, mir.Register(before[n], size))
		}
	}
	a.out = append(a.out, move)
}

// clearWindow puts t where the fewest registers are in its way, if those have
// somewhere else to go.
func (a *allocator) clearWindow(t mir.Temp, killed []mir.Temp) bool {
	type window struct {
		start isa.Reg
		cost  int
	}
	c := a.Classes[t]
	var windows []window
	for r := a.first[c.Bank]; r+isa.Reg(c.Size) <= a.end[c.Bank]; r += isa.Reg(c.Alignment()) {
		w := window{start: r}
		for _, e := range a.residents(r, int(c.Size)) {
			w.cost += int(a.Classes[e].Size)
			if a.loading[e] {
				w.cost += int(c.Size)
			}
		}
		windows = append(windows, w)
	}
	slices.SortStableFunc(windows, func(v, w window) int { return v.cost - w.cost })
	for _, w := range windows {
		trial, evicted := a.registerFile, a.residents(w.start, int(c.Size))
		for _, e := range evicted {
			trial.fill(a.where[e], a.Classes[e], 0)
		}
		for _, e := range killed {
			trial.fill(a.where[e], a.Classes[e], e)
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
func (a *allocator) fitAll(f *registerFile, temps []mir.Temp) (places []isa.Reg, ok bool) {
	slices.SortStableFunc(temps, func(t, u mir.Temp) int { return cmp.Compare(a.Classes[u].Size, a.Classes[t].Size) })
	for _, t := range temps {
		r, ok := f.bestFit(a.Classes[t], false)
		if !ok {
			return nil, false
		}
		f.fill(r, a.Classes[t], t)
		places = append(places, r)
	}
	return places, true
}

// rearrange packs a whole bank. The results and the killed operands both start
// at its first register.
func (a *allocator) rearrange(k mir.Bank, results, killed []mir.Temp) {
	start := a.compact(k, max(a.DemandOf(results)[k], a.DemandOf(killed)[k]))
	for _, temps := range [][]mir.Temp{killed, results} {
		slices.SortStableFunc(temps, func(t, u mir.Temp) int { return cmp.Compare(a.Classes[u].Size, a.Classes[t].Size) })
		r := start
		for _, t := range temps {
			a.where[t] = r
			r += isa.Reg(a.Classes[t].Size)
		}
	}
	for _, t := range results {
		a.put(t, a.where[t])
	}
}

// compact frees the first n registers of a bank, and returns the first. Temps
// keep their places where they can.
func (a *allocator) compact(k mir.Bank, n int) isa.Reg {
	first, all := a.first[k], int(a.end[k]-a.first[k])
	for _, reach := range []int{n, all} {
		trial, moved := a.registerFile, a.residents(first, reach)
		for _, t := range moved {
			trial.fill(a.where[t], a.Classes[t], 0)
		}
		trial.fill(first, k.Class(n), -1)
		if places, ok := a.fitAll(&trial, moved); ok {
			trial.fill(first, k.Class(n), 0)
			a.registerFile = trial
			for i, t := range moved {
				a.where[t] = places[i]
			}
			return first
		}
	}
	panic(fault.Internal.Errorf("the registers do not fit"))
}
