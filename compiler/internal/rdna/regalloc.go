package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// allocateRegisters gives every operand a register, and replaces the phis with
// copies.
//
// The program is in SSA form and its demand fits, so one pass in program order
// is enough. Where a vector finds no adjacent registers, others are moved out
// of its way. A temp may therefore be in different places at different times,
// and the edges into a block get copies wherever they disagree.
func allocateRegisters(p *Program) {
	linear := p.laneTemps + p.spillVGPRs
	// The arguments and the epilog's operands have fixed places, perhaps with gaps.
	fixed := max(p.argumentVGPRs(), 4*len(p.EpilogSlots))
	vgprs := min(p.target.AllocatedVGPRs(max(p.peakDemand()[vgpr], fixed)+linear, p.WaveSize)-linear, p.limit(vgpr))
	a := &allocator{
		Program: p, hints: findAffinities(p), where: make([]isa.Reg, len(p.classes)), loading: make([]bool, len(p.classes)),
		entries: make([][]isa.Reg, len(p.blocks)), exits: make([][]isa.Reg, len(p.blocks)),
	}
	a.first, a.end = [...]isa.Reg{0, isa.V0}, [...]isa.Reg{spareSGPR, isa.V0 + isa.Reg(vgprs)}
	a.top = a.first
	a.top[vgpr] += isa.Reg(fixed)
	a.ceiling = isa.V0 + isa.Reg(min(p.target.VGPRsFor(max(p.waves(vgprs+linear), 1), p.WaveSize)-linear, p.limit(vgpr)))
	for _, b := range p.blocks {
		a.allocateBlock(b)
	}
	// Copies to VGPRs may read SGPRs, and so go first. That holds across joins,
	// since a block's lanes and its wave may go on to different ones.
	for _, b := range p.blocks {
		a.resolveEdges(b, vgpr)
	}
	for _, b := range p.blocks {
		a.resolveEdges(b, sgpr)
		b.instrs = b.instrs[len(b.phis()):]
	}
	p.firstLinear = a.top[vgpr]
	p.VGPRs = p.target.AllocatedVGPRs(int(p.firstLinear-isa.V0)+linear, p.WaveSize)
}

type allocator struct {
	*Program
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
	block          *block
	out            []*instr
}

func (a *allocator) put(t temp, r isa.Reg) {
	a.where[t] = r
	a.fill(r, a.classes[t], t)
}

func (a *allocator) release(t temp) { a.fill(a.where[t], a.classes[t], 0) }

func (a *allocator) atExit(b *block, t temp) isa.Reg {
	i, _ := slices.BinarySearch(b.liveOut, t)
	return a.exits[b.index][i]
}

func (a *allocator) locate(temps []temp) []isa.Reg {
	regs := make([]isa.Reg, len(temps))
	for i, t := range temps {
		regs[i] = a.where[t]
	}
	return regs
}

func (a *allocator) allocateBlock(b *block) {
	a.block, a.out = b, make([]*instr, 0, len(b.instrs)+2)
	clear(a.holder[:])
	for _, t := range b.liveIn {
		a.put(t, a.atExit(b.preds[a.classes[t].bank][0], t))
	}
	phis := b.phis()
	a.allocatePhis(phis)
	a.entries[b.index] = a.locate(b.liveIn)
	for _, in := range b.instrs[len(phis):] {
		a.allocate(in)
		a.position++
	}
	b.instrs, a.exits[b.index] = a.out, a.locate(b.liveOut)
}

// allocatePhis first places the phis that can stay where an operand is.
func (a *allocator) allocatePhis(phis []*instr) {
	var homeless []temp
	for _, phi := range phis {
		def := phi.defs[0]
		var wishes []isa.Reg
		if g := a.hints[def.temp].group; g.placed && !a.block.isLoopHeader() {
			wishes = append(wishes, g.reg)
		}
		for i, pred := range a.block.phiPreds(phi) {
			if o := phi.args[i]; o.isTemp() && pred.index < a.block.index {
				wishes = append(wishes, a.atExit(pred, o.temp))
			}
		}
		if i := slices.IndexFunc(wishes, func(r isa.Reg) bool { return a.isFree(r, def.class) }); i >= 0 {
			a.put(def.temp, wishes[i])
		} else {
			homeless = append(homeless, def.temp)
		}
	}
	for _, t := range homeless {
		r, ok := a.choose(t)
		if !ok {
			// The edges will bring each value to wherever it is put here.
			r = a.compact(a.classes[t].bank, int(a.classes[t].size))
		}
		a.put(t, r)
	}
	for _, phi := range phis {
		def := &phi.defs[0]
		def.reg = a.where[def.temp]
		a.settle(a.hints[def.temp].group, def.reg)
	}
	a.out, a.position = append(a.out, phis...), a.position+len(phis)
}

func (a *allocator) allocate(in *instr) {
	early := in.has(flagEarlyDefs | flagNoHelpers)
	if !early {
		a.releaseKilled(in)
	}
	for _, k := range banks {
		a.placeResults(in, k)
	}
	loading := in.op.Has(isa.Loads) || in.op == opSplit && a.loading[in.args[0].temp]
	for i := range in.args {
		if o := &in.args[i]; o.isTemp() {
			o.reg = a.where[o.temp]
			a.loading[o.temp] = a.loading[o.temp] && in.op == opSplit
		}
	}
	if early {
		a.releaseKilled(in)
	}
	for i := range in.defs {
		if def := &in.defs[i]; def.isTemp() {
			if def.reg, a.loading[def.temp] = a.where[def.temp], loading; def.kill {
				a.release(def.temp)
			}
		}
	}
	a.out = append(a.out, in)
}

// releaseKilled frees the registers of in's last uses, unless a result has
// taken them over.
func (a *allocator) releaseKilled(in *instr) {
	for i := range in.args {
		if o := &in.args[i]; o.kill && a.holder[a.where[o.temp]] == o.temp {
			a.release(o.temp)
		}
	}
}

func (a *allocator) placeResults(in *instr, k bank) {
	for i := range in.defs {
		def := &in.defs[i]
		if !def.isTemp() || def.bank != k {
			continue
		}
		r, ok := a.natural(in, i)
		if !ok {
			r, ok = a.choose(def.temp)
		}
		if !ok && k == vgpr && a.end[k] < a.ceiling && in.op.Has(isa.Loads) {
			// More registers are cheaper than copies between loads.
			a.end[k] = min(a.end[k]+isa.Reg(a.target.AllocatedVGPRs(1, a.WaveSize)), a.ceiling)
			r, ok = a.choose(def.temp)
		}
		if !ok {
			a.makeRoom(in, k, i)
			return
		}
		a.put(def.temp, r)
		if h := a.hints[def.temp]; h.group != nil && !h.group.placed {
			a.proposeAround(h, r, def.temp)
		}
	}
}

// natural returns the place that an instruction dictates or suggests for result i.
func (a *allocator) natural(in *instr, i int) (isa.Reg, bool) {
	def := &in.defs[i]
	switch {
	case in.op == opStart:
		return def.reg, true
	case in.has(flagTied) && i == 0:
		return a.where[in.args[in.data()].temp], true
	case in.op == opSplit && in.args[0].kill:
		return a.where[in.args[0].temp] + isa.Reg(i), true
	case in.op == opVector:
		return a.aroundParts(in)
	}
	if h := a.hints[def.temp]; h.group != nil && (h.group.placed || h.group.size > def.size || h.group.parent.group != nil) {
		if r, ok := a.wanted(h, def.class); ok {
			return r, true
		}
	}
	if o, ok := successorOf(in); ok {
		return a.where[o.temp], true
	}
	// The short encodings compare into VCC, and select by it.
	if in.op.Format == isa.VOPC && a.holder[isa.VCC] == 0 {
		_, livesOn := slices.BinarySearch(a.block.liveOut, def.temp)
		return isa.VCC, !livesOn
	}
	return 0, false
}

// aroundParts finds the place for a vector that leaves most parts where they are.
func (a *allocator) aroundParts(in *instr) (best isa.Reg, ok bool) {
	most := 0
	for i, o := range in.args {
		r := a.where[o.temp] - isa.Reg(i)
		if !o.kill || !a.isFree(r, in.defs[0].class) {
			continue
		}
		staying := 0
		for k, other := range in.args {
			if other.kill && a.where[other.temp] == r+isa.Reg(k) {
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
func (a *allocator) choose(t temp) (isa.Reg, bool) {
	if r, ok := a.wanted(a.hints[t], a.classes[t]); ok {
		return r, true
	}
	if r, ok := a.bestFit(a.classes[t], true); ok {
		return r, true
	}
	return a.bestFit(a.classes[t], false)
}

// wanted returns the place of a hint, if a class fits there now. It chooses one
// for a group that has none.
func (a *allocator) wanted(h hint, c class) (isa.Reg, bool) {
	g := h.group
	if g == nil {
		return 0, false
	}
	if !g.placed {
		r, ok := a.wanted(g.parent, g.class)
		if !ok {
			r, ok = a.bestFit(g.class, true)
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
func (a *allocator) proposeAround(h hint, r isa.Reg, member temp) {
	a.release(member)
	if start := r - isa.Reg(h.offset); a.isFree(start, h.group.class) {
		a.settle(h.group, start)
	}
	a.put(member, r)
}

func (a *allocator) settle(g *group, r isa.Reg) {
	for i := range isa.Reg(g.size) {
		if g.placed && a.reserved[g.reg+i] == g.until {
			a.reserved[g.reg+i] = 0
		}
	}
	g.placed, g.reg = true, r
	for i := range isa.Reg(g.size) {
		a.reserved[r+i] = max(a.reserved[r+i], g.until)
	}
}

// resolveEdges ends each predecessor of b with the copies that bring the values
// of one bank to where b expects them.
func (a *allocator) resolveEdges(b *block, k bank) {
	phis := b.phis()
	for i, pred := range b.preds[k] {
		var to, from []operand
		for n, t := range b.liveIn {
			if c := a.classes[t]; c.bank == k && (i > 0 || len(phis) > 0) {
				if source := a.atExit(pred, t); source != a.entries[b.index][n] {
					to, from = append(to, register(a.entries[b.index][n], int(c.size))), append(from, register(source, int(c.size)))
				}
			}
		}
		for _, phi := range phis {
			if phi.defs[0].bank != k {
				continue
			}
			source := phi.args[i]
			if source.isTemp() {
				source.reg = a.atExit(pred, source.temp)
			}
			to, from = append(to, phi.defs[0]), append(from, source)
		}
		if len(to) > 0 {
			pred.instrs = append(pred.instrs, a.newInstr(opCopy, to, from...))
		}
	}
}
