package interp

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Term says how a scalar came from the inputs, in the first lane that computed
// it. A scalar that depends on no input has none.
type Term struct {
	Bits uint64
	// Op is an ALU operation on Args. Where one is nil, Operands has its bits.
	Op ir.Op
	// Size is that of the result, and OperandSize that of [ir.Op.SizedArg].
	Size, OperandSize uint8
	Args              [3]*Term
	Operands          [3]uint64
	// Place is where the scalar was read, if Op is zero.
	Place device.Place
}

// IsInput reports whether the scalar was read, rather than computed.
func (t *Term) IsInput() bool { return t.Op == ir.OpInvalid }

// A Decision is a condition, and whether it held.
type Decision struct {
	Condition *Term
	Holds     bool
	// Outer is that of the nearest enclosing if which depends on an input, or nil.
	Outer *Decision
}

// trace executes an instruction, and keeps the terms of what it computes or stores.
func (w *wave) trace(v *ir.Value) {
	if v.Type == ir.Void {
		w.traceStore(v)
		w.execute(v)
		return
	}
	var origins [4]*Term
	for c := range int(v.Type.Comps) {
		origins[c] = w.origin(v, c)
	}
	lane := w.firstLane()
	w.execute(v)
	for c, t := range origins[:v.Type.Comps] {
		switch bits := w.register(v, c).at(lane).bits; {
		case t == nil || t.Bits == bits:
		case t.IsInput():
			t = &Term{Bits: bits, Place: t.Place}
		default:
			t = nil // it is another lane's, or has been overwritten
		}
		w.terms[w.program.homes[v.ID][c]] = t
	}
}

// origin returns the term for a component of a value that is about to be executed.
// That of an input lacks its bits.
func (w *wave) origin(v *ir.Value, c int) *Term {
	switch {
	case v.IsALU():
		return w.computed(v, c)
	case v.Op == ir.OpLeeway, v.Op == ir.OpVoteAny, v.Op == ir.OpVoteAll:
		return w.term(v.Args[0], c)
	case v.Op == ir.OpLoadVar:
		return w.held[w.element(v, c)]
	case v.Op == ir.OpLoadInput, v.Op == ir.OpInterpolate:
		return inputAt(w.inputPlace(v.Base + uint32(c)))
	case v.Op == ir.OpSysval && ir.Sysval(v.Imm) >= ir.WorkgroupIDX && ir.Sysval(v.Imm) <= ir.WorkgroupIDX+2:
		return inputAt(device.WorkgroupPlace(int(ir.Sysval(v.Imm) - ir.WorkgroupIDX)))
	case v.Space() != ir.NoSpace, v.Has(ir.Reads) && v.Tex&ir.TexResidency == 0:
		return w.loaded(v, c)
	}
	return nil
}

func (w *wave) computed(v *ir.Value, c int) *Term {
	var args [3]*Term
	var operands [3]uint64
	for i, a := range v.Args {
		args[i], operands[i] = w.term(a, c), w.register(a, c).at(w.firstLane()).bits
	}
	if args == [3]*Term{} {
		return nil
	}
	return &Term{Bits: v.Eval(operands), Op: v.Op, Size: v.Type.Bits, OperandSize: v.Args[v.Op.SizedArg()].Type.Bits, Args: args, Operands: operands}
}

// inputAt returns the term for a place, or nil for the zero one.
func inputAt(p device.Place) *Term {
	if p.Bytes == 0 {
		return nil
	}
	return &Term{Place: p}
}

// inputPlace is zero for a channel whose format cannot hold any word.
func (w *wave) inputPlace(slot uint32) device.Place {
	if w.program.shader.Stage == ir.Fragment {
		return device.VaryingPlace(slot)
	}
	in, channel := w.program.shader.Input(slot/4), int(slot%4)
	format, _ := in.Format.Channels()
	if format.Bits != 32 || channel >= format.Count {
		return device.Place{}
	}
	return device.VertexPlace(in.Binding, in.Offset+device.ChannelOffset(format, channel))
}

func (w *wave) term(v *ir.Value, c int) *Term { return w.terms[w.program.homes[v.ID][c]] }

// recordPhis gives the phis of a block the terms of their sources on an edge.
func (w *wave) recordPhis(to, from *ir.Block) {
	var terms []*Term
	for phi := range to.Phis() {
		for c := range int(phi.Type.Comps) {
			terms = append(terms, w.term(phi.Source(from), c))
		}
	}
	for phi := range to.Phis() {
		for c := range int(phi.Type.Comps) {
			w.terms[w.program.homes[phi.ID][c]], terms = terms[0], terms[1:]
		}
	}
}

// recordChoice has the phis after an if depend on its condition, if all lanes took
// one side. A value that the other side would have computed is taken to differ.
func (w *wave) recordChoice(c *ir.Construct, condition *Term, lane int) {
	taken, other := 1, c.Else.Last
	if condition.Bits == 0 {
		taken, other = 2, c.Then.Last
	}
	for phi := range c.After.Phis() {
		source := phi.Source(other)
		if source == nil || phi.Type.Comps != 1 {
			continue
		}
		bits := w.register(phi, 0).at(lane).bits
		t := &Term{Bits: bits, Op: ir.OpSelect, Size: phi.Type.Bits, OperandSize: phi.Type.Bits}
		t.Args[0], t.Operands[0] = condition, condition.Bits
		t.Args[taken], t.Operands[taken] = w.term(phi, 0), bits
		switch {
		case source.IsConst():
			t.Operands[3-taken] = source.Imm
		case source.Block.Dominates(c.Before):
			t.Args[3-taken], t.Operands[3-taken] = w.term(source, 0), w.register(source, 0).at(lane).bits
		default:
			t.Operands[3-taken] = bits ^ 1
		}
		w.terms[w.program.homes[phi.ID][0]] = t
	}
}

// side runs one list of an if for some lanes. If the wave is traced and the
// condition depends on an input, the other list is reported as a way not taken.
func (w *wave) side(c *ir.Construct, condition *Term, holds bool, mask uint64) uint64 {
	taken, other := &c.Then, &c.Else
	if !holds {
		taken, other = other, taken
	}
	if condition == nil || mask == 0 {
		return w.list(taken, mask)
	}
	outer := w.decision
	w.options.NotTaken(other, Decision{condition, !holds, outer})
	w.decision = &Decision{condition, holds, outer}
	mask = w.list(taken, mask)
	w.decision = outer
	return mask
}
