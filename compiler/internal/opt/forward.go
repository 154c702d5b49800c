package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// maxTracked bounds the accesses that a pass remembers, to keep it linear.
const maxTracked = 64

// forward replaces a load of writable memory with what an earlier store put
// there, or an earlier load found there, if nothing can have changed it since.
//
//	[p] = a; f([p])    becomes    [p] = a; f(a)
func forward(c *context) bool {
	f := forwarder{context: c}
	f.list(&c.Body, nil)
	return f.progress
}

type forwarder struct {
	*context
	progress bool
}

// list takes the accesses whose values memory holds at the start of l, and
// returns those at its end.
func (f *forwarder) list(l *ir.List, known []*ir.Value) []*ir.Value {
	for b := l.First; ; b = b.Next.After {
		for v := range b.Values() {
			if v.Has(ir.Reads | ir.Writes | ir.Effect) {
				known = f.visit(v, known)
			}
		}
		switch construct := b.Next; {
		case construct == nil:
			return known
		case construct.IsLoop:
			for _, inner := range f.BlocksIn(construct) {
				for v := inner.First; v != nil && len(known) > 0; v = v.Next() {
					known = forget(known, v)
				}
			}
			f.list(&construct.Body, slices.Clone(known))
		default:
			for _, side := range [][]*ir.Value{
				f.list(&construct.Then, slices.Clone(known)), f.list(&construct.Else, slices.Clone(known)),
			} {
				known = slices.DeleteFunc(known, func(v *ir.Value) bool { return !slices.Contains(side, v) })
			}
		}
	}
}

func forget(known []*ir.Value, v *ir.Value) []*ir.Value {
	if !v.Has(ir.Writes | ir.Effect) {
		return known
	}
	return slices.DeleteFunc(known, func(access *ir.Value) bool { return clobbers(v, access) })
}

func (f *forwarder) visit(v *ir.Value, known []*ir.Value) []*ir.Value {
	known = forget(known, v)
	if !isPlain(v) || v.Access&ir.Reorder != 0 {
		return known
	}
	if v.IsLoad() {
		for _, access := range known {
			if w := f.partOf(access, v); w != nil {
				v.Replace(w)
				f.progress = true
				return known
			}
		}
	}
	if v.IsStore() && isRobust(v) {
		return known // out of bounds, it is lost, and a load must give zero
	}
	if len(known) == maxTracked {
		known = known[1:]
	}
	return append(known, v)
}

// partOf returns the components of an access that a load reads, or nil if it
// reads anything else.
func (f *forwarder) partOf(access, load *ir.Value) *ir.Value {
	d, ok := distance(access, load)
	t, size := access.AccessType(), int64(load.Type.Bits/8)
	if !ok || t.Bits != load.Type.Bits || d < 0 || d%size != 0 || d+int64(load.Type.Bytes()) > int64(t.Bytes()) {
		return nil
	}
	if access.IsStore() {
		access = access.Data()
	}
	return pick(f.At(ir.Before(load)), access, int(d/size), int(load.Type.Comps))
}

// pick returns n components of v, from first on.
func pick(b *ir.Builder, v *ir.Value, first, n int) *ir.Value {
	if n == int(v.Type.Comps) {
		return v
	}
	comps := make([]*ir.Value, n)
	for i := range comps {
		comps[i] = b.Extract(v, first+i)
	}
	return b.Vec(comps...)
}
