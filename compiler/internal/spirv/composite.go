package spirv

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// construct makes a composite of the current instruction's operands.
func (t *table) construct() value {
	if ty := t.resultType(); ty.hasParts() {
		return t.assemble(ty, t.arg)
	}
	comps := make([]*ir.Value, 0, 4)
	for i := range t.in.Operands {
		for c := range int(t.ssa(i).Type.Comps) {
			comps = append(comps, t.extract(t.ssa(i), c))
		}
	}
	return value{ssa: t.vec(comps...)}
}

// part returns a member, element, column or component.
func (t *table) part(v value, i uint32) value {
	switch {
	case v.ssa != nil:
		return value{ssa: t.extract(v.ssa, int(i))}
	case int(i) >= len(v.parts):
		panic(t.invalid("no part %d in a composite of %d", i, len(v.parts)))
	}
	return v.parts[i]
}

func (t *table) extractPath(v value, path []uint32) value {
	for _, i := range path {
		v = t.part(v, i)
	}
	return v
}

func (t *table) insertPath(into, v value, path []uint32) value {
	switch {
	case len(path) == 0:
		return t.as(v, into.typ)
	case into.ssa != nil:
		into.ssa = t.insertAt(into.ssa, t.numeric(v), subscript{n: int64(path[0])})
		return into
	}
	t.spend(len(into.parts))
	part := t.insertPath(t.part(into, path[0]), v, path[1:])
	into.parts = slices.Clone(into.parts)
	into.parts[path[0]] = part
	return into
}

func (t *table) vectorShuffle() *ir.Value {
	a, b := t.ssa(0), t.ssa(1)
	return t.vector(len(t.in.From(2)), func(c int) *ir.Value {
		switch i := t.in.word(2 + c); {
		case i == ^uint32(0):
			return t.undef(a.Type.Scalar())
		case i < uint32(a.Type.Comps):
			return t.extract(a, int(i))
		default:
			return t.extract(b, int(i)-int(a.Type.Comps))
		}
	})
}

func (t *table) selectValue(cond *ir.Value, a, b value) value {
	switch {
	case a.ssa != nil:
		return value{ssa: t.choose(cond, a.ssa, t.typed(b, a.ssa.Type))}
	case a.typ.hasParts():
		return t.assemble(a.typ, func(i int) value { return t.selectValue(cond, a.parts[i], t.part(b, uint32(i))) })
	}
	panic(fault.Unsupported.Errorf("OpSelect of an %s", a.typ.op))
}
