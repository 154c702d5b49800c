package interp

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Term says how a scalar came from the inputs, in the first lane that computed
// it. A scalar that depends on no input has none.
type Term struct {
	Bits uint64
	// Value is an ALU operation on Args. Where one is nil, Operands has its bits.
	Value    *ir.Value
	Args     [3]*Term
	Operands [3]uint64
	// Place is where the scalar was read, if Value is nil.
	Place device.Place
}

// A Decision is a condition, and whether it held.
type Decision struct {
	Condition *Term
	Holds     bool
	// Outer is that of the nearest enclosing if which depends on an input, or nil.
	Outer *Decision
}

// record completes the terms of a value that has just been executed.
func (w *wave) record(v *ir.Value, origins *[4]Term) {
	for c := range int(v.Type.Comps) {
		var term *Term
		if v.Op == ir.OpLeeway {
			term = w.term(v.Args[0], c)
		}
		if t := origins[c]; t.Args != [3]*Term{} || t.Place.Bytes != 0 {
			t.Bits = w.register(v, c).at(w.firstLane()).bits
			term = &t
		}
		w.terms[w.program.homes[v.ID][c]] = term
	}
}

// origins returns, for each component of a value that is about to be executed, its
// term but for the bits.
func (w *wave) origins(v *ir.Value) (terms [4]Term) {
	lane, size := w.firstLane(), int(v.Type.Bits/8)
	for c := range int(v.Type.Comps) {
		t := &terms[c]
		switch {
		case v.IsALU():
			t.Value = v
			for i, a := range v.Args {
				t.Args[i], t.Operands[i] = w.term(a, c), w.register(a, c).at(lane).bits
			}
		case v.Op == ir.OpLoadInput, v.Op == ir.OpInterpolate:
			t.Place = w.inputPlace(v.Base + uint32(c))
		case v.Op == ir.OpSysval && ir.Sysval(v.Imm) >= ir.WorkgroupIDX && ir.Sysval(v.Imm) <= ir.WorkgroupIDX+2:
			t.Place = device.WorkgroupPlace(int(ir.Sysval(v.Imm) - ir.WorkgroupIDX))
		case v.IsLoad() && slices.Contains(steerable, v.Space()), v.Op == ir.OpImageLoad && size == 4:
			l := locator{wave: w, v: v}
			address := l.locate(lane).address + uint64(c*size)
			if v.Space() == ir.SpacePush {
				l.key.Class = device.PushConstants
			} else if v.Space() == ir.SpaceGlobal {
				l.key.Class = device.GlobalMemory
			}
			t.Place = device.Place{Key: l.key, Address: address, Bytes: size}
		}
	}
	return terms
}

var steerable = []ir.Space{ir.SpacePush, ir.SpaceUniform, ir.SpaceBuffer, ir.SpaceGlobal}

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
