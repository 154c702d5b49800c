// Package regalloc spills what does not fit, and takes a program out of SSA form.
package regalloc

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// Allocate gives every operand a register, and replaces the phis with
// copies.
//
// The program is in SSA form and its demand fits, so one pass in program order
// is enough. Where a vector finds no adjacent registers, others are moved out
// of its way. A temp may therefore be in different places at different times,
// and the edges into a block get copies wherever they disagree.
func Allocate(p *mir.Program) {
	linear := p.LaneTemps + p.SpillVGPRs
	// The arguments and the epilog's operands have fixed places, perhaps with gaps.
	fixed := max(p.ArgumentVGPRs(), 4*len(p.EpilogSlots))
	vgprs := min(p.Target.AllocatedVGPRs(max(p.PeakDemand()[mir.VGPR], fixed)+linear, p.WaveSize)-linear, p.Limit(mir.VGPR))
	a := &allocator{
		Program: p, hints: findAffinities(p), where: make([]isa.Reg, len(p.Classes)), loading: make([]bool, len(p.Classes)),
		entries: make([][]isa.Reg, len(p.Blocks)), exits: make([][]isa.Reg, len(p.Blocks)),
	}
	a.first, a.end = [...]isa.Reg{0, isa.V0}, [...]isa.Reg{mir.SpareSGPR, isa.V0 + isa.Reg(vgprs)}
	a.top = a.first
	a.top[mir.VGPR] += isa.Reg(fixed)
	a.ceiling = isa.V0 + isa.Reg(min(p.Target.VGPRsFor(max(p.Waves(vgprs+linear), 1), p.WaveSize)-linear, p.Limit(mir.VGPR)))
	for _, b := range p.Blocks {
		a.allocateBlock(b)
	}
	// Copies to VGPRs may read SGPRs, and so go first. That holds across joins,
	// since a block's lanes and its wave may go on to different ones.
	for _, b := range p.Blocks {
		a.resolveEdges(b, mir.VGPR)
	}
	for _, b := range p.Blocks {
		a.resolveEdges(b, mir.SGPR)
		b.Instrs = b.Instrs[len(b.Phis()):]
	}
	p.Allocated = true
	p.FirstLinear = a.top[mir.VGPR]
	p.VGPRs = p.Target.AllocatedVGPRs(int(p.FirstLinear-isa.V0)+linear, p.WaveSize)
}

type allocator struct {
	*mir.Program
	registerFile
	// ceiling is how far the VGPRs can go without costing a wave.
	ceiling isa.Reg
	hints   []hint
	where   []isa.Reg // by temp
	// loading says, by temp, that it comes from memory and has not been read yet.
	// Moving it would wait for it.
	loading []bool
	// entries and exits say where each block's liveIn and liveOut are.
	entries, exits [][]isa.Reg
	block          *mir.Block
	out            []*mir.Instr
}

func (a *allocator) put(t mir.Temp, r isa.Reg) {
	a.where[t] = r
	a.fill(r, a.Classes[t], t)
}

func (a *allocator) release(t mir.Temp) { a.fill(a.where[t], a.Classes[t], 0) }

func (a *allocator) atExit(b *mir.Block, t mir.Temp) isa.Reg {
	i, _ := slices.BinarySearch(b.LiveOut, t)
	return a.exits[b.Index][i]
}

func (a *allocator) locate(temps []mir.Temp) []isa.Reg {
	regs := make([]isa.Reg, len(temps))
	for i, t := range temps {
		regs[i] = a.where[t]
	}
	return regs
}

func (a *allocator) allocateBlock(b *mir.Block) {
	a.block, a.out = b, make([]*mir.Instr, 0, len(b.Instrs)+2)
	clear(a.holder[:])
	for _, t := range b.LiveIn {
		a.put(t, a.atExit(b.Preds[a.Classes[t].Bank][0], t))
	}
	phis := b.Phis()
	a.allocatePhis(phis)
	a.entries[b.Index] = a.locate(b.LiveIn)
	for _, in := range b.Instrs[len(phis):] {
		a.allocate(in)
		a.position++
	}
	b.Instrs, a.exits[b.Index] = a.out, a.locate(b.LiveOut)
}

// allocatePhis first places the phis that can stay where an operand is.
func (a *allocator) allocatePhis(phis []*mir.Instr) {
	var homeless []mir.Temp
	for _, phi := range phis {
		def := phi.Defs[0]
		var wishes []isa.Reg
		if g := a.hints[def.Temp].group; g.placed && !a.block.IsLoopHeader() {
			wishes = append(wishes, g.reg)
		}
		for i, pred := range a.block.PhiPreds(phi) {
			if o := phi.Args[i]; o.IsTemp() && pred.Index < a.block.Index {
				wishes = append(wishes, a.atExit(pred, o.Temp))
			}
		}
		if i := slices.IndexFunc(wishes, func(r isa.Reg) bool { return a.isFree(r, def.Class) }); i >= 0 {
			a.put(def.Temp, wishes[i])
		} else {
			homeless = append(homeless, def.Temp)
		}
	}
	for _, t := range homeless {
		r, ok := a.choose(t)
		if !ok {
			// The edges will bring each value to wherever it is put here.
			r = a.compact(a.Classes[t].Bank, int(a.Classes[t].Size))
		}
		a.put(t, r)
	}
	for _, phi := range phis {
		def := &phi.Defs[0]
		def.Reg = a.where[def.Temp]
		a.settle(a.hints[def.Temp].group, def.Reg)
	}
	a.out, a.position = append(a.out, phis...), a.position+len(phis)
}

func (a *allocator) allocate(in *mir.Instr) {
	early := in.Has(mir.FlagEarlyDefs | mir.FlagNoHelpers)
	if !early {
		a.releaseKilled(in)
	}
	for _, k := range mir.Banks {
		a.placeResults(in, k)
	}
	loading := in.Op.Has(isa.Loads) || in.Op == mir.OpSplit && a.loading[in.Args[0].Temp]
	for i := range in.Args {
		if o := &in.Args[i]; o.IsTemp() {
			o.Reg = a.where[o.Temp]
			a.loading[o.Temp] = a.loading[o.Temp] && in.Op == mir.OpSplit
		}
	}
	if early {
		a.releaseKilled(in)
	}
	for i := range in.Defs {
		if def := &in.Defs[i]; def.IsTemp() {
			def.Reg, a.loading[def.Temp] = a.where[def.Temp], loading
			if def.Kill {
				a.release(def.Temp)
			}
		}
	}
	a.out = append(a.out, in)
}

// releaseKilled frees the registers of in's last uses, unless a result has
// taken them over.
func (a *allocator) releaseKilled(in *mir.Instr) {
	for i := range in.Args {
		if o := &in.Args[i]; o.Kill && a.holder[a.where[o.Temp]] == o.Temp {
			a.release(o.Temp)
		}
	}
}

func (a *allocator) placeResults(in *mir.Instr, k mir.Bank) {
	for i := range in.Defs {
		def := &in.Defs[i]
		if !def.IsTemp() || def.Bank != k {
			continue
		}
		r, ok := a.natural(in, i)
		if !ok {
			r, ok = a.choose(def.Temp)
		}
		if !ok && k == mir.VGPR && a.end[k] < a.ceiling && in.Op.Has(isa.Loads) {
			// More registers are cheaper than copies between loads.
			a.end[k] = min(a.end[k]+isa.Reg(a.Target.AllocatedVGPRs(1, a.WaveSize)), a.ceiling)
			r, ok = a.choose(def.Temp)
		}
		if !ok {
			a.makeRoom(in, k, i)
			return
		}
		a.put(def.Temp, r)
		if h := a.hints[def.Temp]; h.group != nil && !h.group.placed {
			a.proposeAround(h, r, def.Temp)
		}
	}
}

// natural returns the place that an instruction dictates or suggests for result i.
func (a *allocator) natural(in *mir.Instr, i int) (isa.Reg, bool) {
	def := &in.Defs[i]
	switch {
	case in.Op == mir.OpStart:
		return def.Reg, true
	case in.Has(mir.FlagTied) && i == 0:
		return a.where[in.Args[in.Data()].Temp], true
	case in.Op == mir.OpSplit && in.Args[0].Kill:
		return a.where[in.Args[0].Temp] + isa.Reg(i), true
	case in.Op == mir.OpVector:
		return a.aroundParts(in)
	}
	if h := a.hints[def.Temp]; h.group != nil && (h.group.placed || h.group.Size > def.Size || h.group.parent.group != nil) {
		if r, ok := a.wanted(h, def.Class); ok {
			return r, true
		}
	}
	if o, ok := successorOf(in); ok {
		return a.where[o.Temp], true
	}
	// The short encodings compare and carry into VCC, and select by it.
	if (in.Op.Format == isa.VOPC || in.Op.Has(isa.Carries) && i == 1) && a.holder[isa.VCC] == 0 {
		_, livesOn := slices.BinarySearch(a.block.LiveOut, def.Temp)
		return isa.VCC, !livesOn
	}
	return 0, false
}

// aroundParts finds the place for a vector that leaves most parts where they are.
func (a *allocator) aroundParts(in *mir.Instr) (best isa.Reg, ok bool) {
	most := 0
	for i, o := range in.Args {
		r := a.where[o.Temp] - isa.Reg(i)
		if !o.Kill || !a.isFree(r, in.Defs[0].Class) {
			continue
		}
		staying := 0
		for k, other := range in.Args {
			if other.Kill && a.where[other.Temp] == r+isa.Reg(k) {
				staying++
			}
		}
		if staying > most {
			best, most = r, staying
		}
	}
	return best, most > 0
}

// choose returns a free place for t, by its hint if possible.
func (a *allocator) choose(t mir.Temp) (isa.Reg, bool) {
	if r, ok := a.wanted(a.hints[t], a.Classes[t]); ok {
		return r, true
	}
	if r, ok := a.bestFit(a.Classes[t], true); ok {
		return r, true
	}
	return a.bestFit(a.Classes[t], false)
}

// wanted returns the place of a hint, if a class fits there now. It chooses one
// for a group that has none.
func (a *allocator) wanted(h hint, c mir.Class) (isa.Reg, bool) {
	g := h.group
	if g == nil {
		return 0, false
	}
	if !g.placed {
		r, ok := a.wanted(g.parent, g.Class)
		if !ok {
			r, ok = a.bestFit(g.Class, true)
		}
		if !ok {
			return 0, false
		}
		a.settle(g, r)
	}
	r := g.reg + isa.Reg(h.offset)
	return r, a.isFree(r, c)
}

// proposeAround places a group around its first member, if there is room.
func (a *allocator) proposeAround(h hint, r isa.Reg, member mir.Temp) {
	a.release(member)
	if start := r - isa.Reg(h.offset); a.isFree(start, h.group.Class) {
		a.settle(h.group, start)
	}
	a.put(member, r)
}

func (a *allocator) settle(g *group, r isa.Reg) {
	for i := range isa.Reg(g.Size) {
		if g.placed && a.reserved[g.reg+i] == g.until {
			a.reserved[g.reg+i] = 0
		}
	}
	g.placed, g.reg = true, r
	for i := range isa.Reg(g.Size) {
		a.reserved[r+i] = max(a.reserved[r+i], g.until)
	}
}

// resolveEdges ends each predecessor of b with the copies that bring the values
// of one bank to where b expects them.
func (a *allocator) resolveEdges(b *mir.Block, k mir.Bank) {
	phis := b.Phis()
	for i, pred := range b.Preds[k] {
		var to, from []mir.Operand
		for n, t := range b.LiveIn {
			if c := a.Classes[t]; c.Bank == k && (i > 0 || len(phis) > 0) {
				if source := a.atExit(pred, t); source != a.entries[b.Index][n] {
					to, from = append(to, mir.Register(a.entries[b.Index][n], int(c.Size))), append(from, mir.Register(source, int(c.Size)))
				}
			}
		}
		for _, phi := range phis {
			if phi.Defs[0].Bank != k {
				continue
			}
			source := phi.Args[i]
			if source.IsTemp() {
				source.Reg = a.atExit(pred, source.Temp)
			}
			to, from = append(to, phi.Defs[0]), append(from, source)
		}
		if len(to) > 0 {
			pred.Instrs = append(pred.Instrs, a.NewInstr(mir.OpCopy, to, from...))
		}
	}
}
