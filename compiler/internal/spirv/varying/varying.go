// Package varying assigns slots to the parts of input and output variables.
package varying

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// The hardware passes some built-ins to a fragment shader as it does other
// inputs. Those that are outputs too keep their slots; these follow them.
const (
	SlotCullDistance = ir.NumSlots
	SlotPointCoord   = SlotCullDistance + MaxDistances
	SlotPrimitiveID  = SlotPointCoord + 4

	// MaxDistances bounds the clip and cull distances together.
	MaxDistances = 8
)

// A Position is that of a part of an input or output variable.
type Position struct {
	value.Qualifiers
	Slot uint64 // in a built-in, the element
}

// At returns the position at which a variable starts.
func At(q value.Qualifiers) Position { return Position{q, 4*uint64(q.Location) + uint64(q.Component)} }

// Part returns the position of part i of a varying of some type.
func (v Position) Part(ty *value.Type, i int) Position {
	switch {
	case ty.Op == spv.OpTypeStruct:
		location := v.Slot / 4
		for k, m := range ty.Members[:i+1] {
			if m.Own.Has(spv.DecorationLocation) {
				location = uint64(m.Own.Location)
			}
			if k < i {
				location += m.Locations
			}
		}
		q := ty.Members[i].Own.Inherit(&v.Qualifiers)
		if q.Has(spv.DecorationBuiltIn) {
			return Position{Qualifiers: q}
		}
		return Position{q, 4*location + uint64(q.Component)}
	case v.Has(spv.DecorationBuiltIn):
		v.Slot += uint64(i)
	case ty.Op == spv.OpTypeVector:
		v.Slot += uint64(i) * uint64(ty.Elem.Slots())
	default:
		v.Slot += 4 * uint64(i) * ty.Elem.Locations
	}
	return v
}

// Slot returns the first slot of a scalar or vector that has a location.
// Only three or four components of 64 bits go on into a second one.
func Slot(t *value.Table, v Position, ty *value.Type) uint32 {
	n := uint64(ty.Slots())
	switch last := (v.Slot + n - 1) / 4; {
	case ty.SSA.Bits < 16 || v.Slot%4+min(n, 4) > 4 || ty.SSA.Bits == 64 && v.Slot%2 != 0:
		panic(t.Invalid("an %s does not fit a location", ty.Op))
	case last >= ir.NumLocations:
		panic(fault.Limit.Errorf("location %d is past the last, %d", last, ir.NumLocations-1))
	}
	return uint32(v.Slot)
}

// IsPerPrimitive reports whether a variable belongs to a patch or a mesh's
// primitive, and not to a vertex.
func IsPerPrimitive(ty *value.Type, q *value.Qualifiers) bool {
	for ty.IsArray() {
		ty = ty.Elem
	}
	if ty.Op == spv.OpTypeStruct && len(ty.Members) > 0 && ty.Members[0].Own.PerPrimitive {
		return true
	}
	return q.PerPrimitive
}
