package spirv

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// construct makes a composite of the current instruction's operands.
func (t *translator) construct() value {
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

// pair returns the struct of two results.
func (t *translator) pair(first, second *ir.Value) value {
	ty := t.resultType()
	if len(ty.members) != 2 {
		panic(t.invalid("the result is not a struct of two members"))
	}
	return t.assemble(ty, func(i int) value { return value{ssa: [...]*ir.Value{first, second}[i]} })
}

// part returns a member, element, column or component.
func (t *translator) part(v value, i uint32) value {
	switch {
	case v.ssa != nil:
		return value{ssa: t.extract(v.ssa, int(i))}
	case int(i) >= len(v.parts):
		panic(t.invalid("no part %d in a composite of %d", i, len(v.parts)))
	}
	return v.parts[i]
}

func (t *translator) extractPath(v value, path []uint32) value {
	for _, i := range path {
		v = t.part(v, i)
	}
	return v
}

func (t *translator) insertPath(into, v value, path []uint32) value {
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

func (t *translator) vectorShuffle() *ir.Value {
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

// extractAt returns a component that may be chosen at run time.
func (t *translator) extractAt(v *ir.Value, i subscript) *ir.Value {
	switch {
	case i.ssa == nil && uint64(i.n) < uint64(v.Type.Comps):
		return t.extract(v, int(i.n))
	case i.ssa == nil:
		return t.undef(v.Type.Scalar())
	}
	result := t.extract(v, 0)
	for c := 1; c < int(v.Type.Comps); c++ {
		result = t.choose(t.with(ir.OpIEq, i.ssa, int64(c)), t.extract(v, c), result)
	}
	return result
}

// insertAt replaces a component that may be chosen at run time.
func (t *translator) insertAt(v, comp *ir.Value, i subscript) *ir.Value {
	return t.vector(int(v.Type.Comps), func(c int) *ir.Value {
		switch {
		case i.ssa != nil:
			return t.choose(t.with(ir.OpIEq, i.ssa, int64(c)), comp, t.extract(v, c))
		case i.n == int64(c):
			return comp
		}
		return t.extract(v, c)
	})
}

func (t *translator) selectValue(cond *ir.Value, a, b value) value {
	switch {
	case a.ssa != nil:
		return value{ssa: t.choose(cond, a.ssa, t.typed(b, a.ssa.Type))}
	case a.typ.hasParts():
		return t.assemble(a.typ, func(i int) value { return t.selectValue(cond, a.parts[i], t.part(b, uint32(i))) })
	}
	panic(fault.Unsupported.Errorf("OpSelect of an %s", a.typ.op))
}
