package link

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A demand spreads from a shader's effects and branches back to the components
// that they depend on.
type demand struct {
	*numbering
	needed []uint8 // by value: a mask of components
	loaded []uint8 // by variable: the components that any of its stores may supply
	work   []scalar
}

type scalar struct {
	value *ir.Value
	comp  int
}

// demand returns, by value, a mask of the components that matter.
func (n *numbering) demand() []uint8 {
	d := demand{numbering: n, needed: make([]uint8, len(n.numbers)), loaded: make([]uint8, len(n.variables))}
	for v := range n.shader.Values() {
		if v.HasEffect() && v.Op != ir.OpStoreVar && n.blocks[v.Block.ID] != unreached {
			d.needOperands(v)
		}
	}
	for len(d.work) > 0 {
		s := d.work[len(d.work)-1]
		d.work = d.work[:len(d.work)-1]
		d.follow(s.value, s.comp)
	}
	return d.needed
}

func (d *demand) need(v *ir.Value, c int) {
	if d.needed[v.ID]>>c&1 == 0 && d.blocks[v.Block.ID] != unreached && !d.of(v, c).isConstant() {
		d.needed[v.ID] |= 1 << c
		d.work = append(d.work, scalar{v, c})
	}
}

func (d *demand) needOperands(v *ir.Value) {
	for _, a := range v.Args {
		for c := range int(a.Type.Comps) {
			d.need(a, c)
		}
	}
}

func (d *demand) follow(v *ir.Value, c int) {
	switch {
	case v.IsVec():
		d.need(v.Args[c], 0)
	case v.IsMov():
		d.need(v.Args[0], v.Swizzle().At(c))
	case v.Op == ir.OpLoadVar:
		d.followLoad(v, c)
	case d.deciding(v, c) != nil:
		d.need(d.deciding(v, c), c)
	case v.IsALU() || v.Op == ir.OpPhi || v.Has(ir.Quad) && !v.Has(ir.Image):
		for _, a := range v.Args {
			d.need(a, c)
		}
	default:
		d.needOperands(v)
	}
}

func (d *demand) followLoad(load *ir.Value, c int) {
	if store := d.store[load.ID]; store != nil {
		d.need(store.Data(), c)
		return
	}
	d.needOperands(load)
	if d.loaded[load.Var.ID]>>c&1 != 0 {
		return
	}
	d.loaded[load.Var.ID] |= 1 << c
	for store := d.variables[load.Var.ID].latest; store != nil; store = d.store[store.ID] {
		d.need(store.Args[0], 0)
		d.need(store.Data(), c)
	}
}
