package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// varsToSSA replaces the loads and stores of each variable that is only indexed
// by constants with the stored values, and with phis where control flow joins.
//
//	v = a; if c { v = b }; f(v)    becomes    if c { }; f(phi(b, a))
//
// Control flow is structured, so no dominance frontiers are needed: a walk of
// the tree carries each element's current value, and an if or a loop gets a phi
// for the elements that are stored inside it. Later passes remove the phis
// that turn out to be dead or trivial.
func varsToSSA(c *context) bool {
	if len(c.Variables) == 0 {
		return false
	}
	p := promoter{context: c, slots: map[element]int{}, stays: make([]bool, len(c.Variables))}
	var accesses []*ir.Value
	for v := range c.Values() {
		if v.Var != nil {
			p.stays[v.Var.ID] = p.stays[v.Var.ID] || !v.Args[0].IsConst()
			accesses = append(accesses, v)
		}
	}
	p.slotOf = make([]int32, c.NumValues())
	for _, v := range accesses {
		if !p.stays[v.Var.ID] {
			p.slotOf[v.ID] = int32(p.slot(v))
		}
	}
	if len(p.spans) == 0 {
		return false
	}
	p.current, p.listed = make([]*ir.Value, len(p.spans)), make([]int, len(p.spans))
	p.list(&c.Body)
	return true
}

type element struct {
	variable int
	index    uint64
}

// A span is an element's type, and the last block that loads it.
type span struct {
	typ      ir.Type
	name     ir.Name
	lastLoad int32
}

type promoter struct {
	*context
	stays   []bool // by variable
	slots   map[element]int
	slotOf  []int32     // by the ID of a load or store
	spans   []span      // by slot
	current []*ir.Value // by slot; nil while undefined
	listed  []int       // by slot: the latest call of storedIn that met it
	calls   int
	// exits collects what the innermost loop's slots hold at each break.
	loopSlots []int
	exits     []pathEnd
}

// A pathEnd gives the values of some slots at the end of a block.
type pathEnd struct {
	block  *ir.Block
	values []*ir.Value
}

func (p *promoter) slot(access *ir.Value) int {
	e := element{access.Var.ID, access.Args[0].Imm}
	slot, ok := p.slots[e]
	if !ok {
		slot = len(p.spans)
		p.slots[e], p.spans = slot, append(p.spans, span{typ: access.Var.Type, name: access.Var.Origin.Name})
	}
	if access.Op == ir.OpLoadVar {
		p.spans[slot].lastLoad = access.Block.ID
	}
	return slot
}

func (p *promoter) list(l *ir.List) {
	for b := l.First; ; b = b.Next.After {
		for v := range b.Values() {
			switch {
			case v.Op == ir.OpBreak:
				p.exits = append(p.exits, p.end(b, p.loopSlots))
			case v.Var == nil || p.stays[v.Var.ID]:
			case v.Op == ir.OpStoreVar:
				p.current[p.slotOf[v.ID]] = v.Data()
				v.Remove()
			default:
				v.Replace(p.defined(p.current[p.slotOf[v.ID]], v.Type, ir.Before(v)))
			}
		}
		switch {
		case b.Next == nil:
			return
		case b.Next.IsLoop:
			p.loop(b.Next)
		default:
			p.ifElse(b.Next)
		}
	}
}

func (p *promoter) defined(v *ir.Value, t ir.Type, at ir.Cursor) *ir.Value {
	if v == nil {
		return p.At(at).Undef(t)
	}
	return v
}

func (p *promoter) newPhi(b *ir.Block, slot int) *ir.Value {
	phi := p.NewPhi(b, p.spans[slot].typ)
	phi.Origin.Name = p.spans[slot].name
	return phi
}

// storedIn lists the slots that are stored inside c.
func (p *promoter) storedIn(c *ir.Construct) (slots []int) {
	p.calls++
	for _, b := range p.BlocksIn(c) {
		for v := range b.Values() {
			if v.Op != ir.OpStoreVar || p.stays[v.Var.ID] {
				continue
			}
			if slot := int(p.slotOf[v.ID]); p.listed[slot] != p.calls {
				p.listed[slot], slots = p.calls, append(slots, slot)
			}
		}
	}
	return slots
}

func (p *promoter) end(b *ir.Block, slots []int) pathEnd {
	e := pathEnd{b, make([]*ir.Value, len(slots))}
	for i, slot := range slots {
		e.values[i] = p.current[slot]
	}
	return e
}

// join gives the slots their values at the start of b, where paths meet.
func (p *promoter) join(b *ir.Block, slots []int, paths []pathEnd) {
	for i, slot := range slots {
		if len(paths) == 0 || b.Loop == nil && p.spans[slot].lastLoad < b.ID {
			p.current[slot] = nil
			continue
		}
		p.current[slot] = paths[0].values[i]
		if slices.ContainsFunc(paths, func(e pathEnd) bool { return e.values[i] != paths[0].values[i] }) {
			phi := p.newPhi(b, slot)
			for _, e := range paths {
				phi.AddSource(e.block, p.defined(e.values[i], phi.Type, e.block.End()))
			}
			p.current[slot] = phi
		}
	}
}

func (p *promoter) ifElse(c *ir.Construct) {
	slots := p.storedIn(c)
	start := p.end(c.Before, slots)
	var paths []pathEnd
	for _, side := range c.Lists() {
		p.join(side.First, slots, []pathEnd{start})
		p.list(side)
		if side.FallsThrough() {
			paths = append(paths, p.end(side.Last, slots))
		}
	}
	p.join(c.After, slots, paths)
}

func (p *promoter) loop(c *ir.Construct) {
	outerSlots, outerExits := p.loopSlots, p.exits
	slots := p.storedIn(c)
	p.loopSlots, p.exits = slots, nil
	phis := make([]*ir.Value, len(slots))
	for i, slot := range slots {
		phis[i] = p.newPhi(c.Body.First, slot)
		phis[i].AddSource(c.Before, p.defined(p.current[slot], phis[i].Type, c.Before.End()))
		p.current[slot] = phis[i]
	}
	p.list(&c.Body)
	if c.Body.FallsThrough() {
		for i, slot := range slots {
			phis[i].AddSource(c.Body.Last, p.defined(p.current[slot], phis[i].Type, c.Body.Last.End()))
		}
	}
	p.join(c.After, slots, p.exits)
	p.loopSlots, p.exits = outerSlots, outerExits
}
