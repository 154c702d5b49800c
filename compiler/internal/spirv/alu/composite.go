package alu

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
)

// Construct makes a composite of the current instruction's operands.
func Construct(t *value.Table) value.Value {
	switch ty := t.ResultType(); {
	case ty.Cooperative:
		return t.Assemble(ty, func(int) value.Value { return t.Arg(0) })
	case ty.HasParts():
		return t.Assemble(ty, t.Arg)
	}
	comps := make([]*ir.Value, 0, 4)
	for i := range t.In.Operands {
		for c := range int(t.SSA(i).Type.Comps) {
			comps = append(comps, t.Extract(t.SSA(i), c))
		}
	}
	return value.Value{SSA: t.Vec(comps...)}
}

// part returns a member, element, column or component.
func part(t *value.Table, v value.Value, i uint32) value.Value {
	switch {
	case v.SSA != nil:
		return value.Value{SSA: t.Extract(v.SSA, int(i))}
	case int(i) >= len(v.Parts):
		panic(t.Invalid("no part %d in a composite of %d", i, len(v.Parts)))
	}
	return v.Parts[i]
}

func extractPath(t *value.Table, v value.Value, path []uint32) value.Value {
	for _, i := range path {
		v = part(t, v, i)
	}
	return v
}

func insertPath(t *value.Table, into, v value.Value, path []uint32) value.Value {
	switch {
	case len(path) == 0:
		return t.As(v, into.Type)
	case into.SSA != nil:
		into.SSA = t.InsertAt(into.SSA, t.Numeric(v), value.Subscript{N: int64(path[0])})
		return into
	}
	t.Spend(len(into.Parts))
	part := insertPath(t, part(t, into, path[0]), v, path[1:])
	into.Parts = slices.Clone(into.Parts)
	into.Parts[path[0]] = part
	return into
}

func vectorShuffle(t *value.Table) *ir.Value {
	a, b := t.SSA(0), t.SSA(1)
	return t.Vector(len(t.In.From(2)), func(c int) *ir.Value {
		switch i := t.In.Word(2 + c); {
		case i == ^uint32(0):
			return t.Undef(a.Type.Scalar())
		case i < uint32(a.Type.Comps):
			return t.Extract(a, int(i))
		default:
			return t.Extract(b, int(i)-int(a.Type.Comps))
		}
	})
}

func selectValue(t *value.Table, cond *ir.Value, a, b value.Value) value.Value {
	switch {
	case a.SSA != nil:
		return value.Value{SSA: t.Select(cond, a.SSA, t.Typed(b, a.SSA.Type))}
	case a.Type.HasParts():
		return t.Assemble(a.Type, func(i int) value.Value { return selectValue(t, cond, a.Parts[i], part(t, b, uint32(i))) })
	}
	panic(fault.Unsupported.Errorf("OpSelect of an %s", a.Type.Op))
}
