package value

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

var narrowings = [...]ir.Leeway{ir.Float: ir.LeewayNarrowFloat, ir.Int: ir.LeewayNarrowInt, ir.Uint: ir.LeewayNarrowUint}

// Narrowed marks the numbers in v that a driver may hold in 16 bits: all if relaxed
// is set, and otherwise those in members that have RelaxedPrecision.
func (t *Table) Narrowed(v Value, relaxed bool) Value {
	switch ty := v.Type; {
	case !t.Marks():
	case ty.HasParts():
		return t.Assemble(ty, func(i int) Value { return t.Narrowed(v.Parts[i], relaxed || ty.IsRelaxed(i)) })
	case relaxed && v.SSA != nil && v.SSA.Type.Bits == 32:
		v.SSA = t.Allow(narrowings[ty.Kind], v.SSA, v.SSA)
	}
	return v
}

// IsRelaxed reports whether part i of a type is a member that has RelaxedPrecision.
func (ty *Type) IsRelaxed(i int) bool {
	return ty.Op == spv.OpTypeStruct && ty.Members[i].Own.Has(spv.DecorationRelaxedPrecision)
}

// AsFloats marks the floats in v as such, though they may only have been moved.
func (t *Table) AsFloats(v Value) Value {
	switch {
	case !t.Marks():
	case v.Type.HasParts():
		return t.Assemble(v.Type, func(i int) Value { return t.AsFloats(v.Parts[i]) })
	case v.SSA != nil && v.Type.Kind == ir.Float:
		v.SSA = t.Allow(ir.LeewayFloat, v.SSA, v.SSA)
	}
	return v
}

// InRange returns x, which is undefined unless an index is below a length.
func (t *Table) InRange(x *ir.Value, i Subscript, length uint32) *ir.Value {
	if i.SSA == nil && uint64(i.N) < uint64(length) {
		return x
	}
	return t.DefinedIf(x, func() *ir.Value {
		if i.SSA == nil {
			return t.Zero(ir.Bool)
		}
		return t.WithInt(ir.OpULt, t.Convert(ir.OpI2I, 64, i.SSA), int64(length))
	})
}
