package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// The hardware passes some built-ins to a fragment shader as it does other
// inputs. Those that are outputs too keep their slots; these follow them.
const (
	slotCullDistance = ir.NumSlots
	slotPointCoord   = slotCullDistance + maxDistances
	slotPrimitiveID  = slotPointCoord + 4

	maxDistances = 8
)

// A varying is a position in an input or output variable.
type varying struct {
	qualifiers
	slot uint64 // in a built-in, the element
}

func newVarying(q qualifiers) varying { return varying{q, 4*uint64(q.location) + uint64(q.component)} }

// at returns the position of part i of a varying of some type.
func (v varying) at(ty *typ, i int) varying {
	switch {
	case ty.op == spv.OpTypeStruct:
		location := v.slot / 4
		for k, m := range ty.members[:i+1] {
			if m.own.has(spv.DecorationLocation) {
				location = uint64(m.own.location)
			}
			if k < i {
				location += m.locations
			}
		}
		q := ty.members[i].own.inherit(&v.qualifiers)
		if q.has(spv.DecorationBuiltIn) {
			return varying{qualifiers: q}
		}
		return varying{q, 4*location + uint64(q.component)}
	case v.has(spv.DecorationBuiltIn):
		v.slot += uint64(i)
	case ty.op == spv.OpTypeVector:
		v.slot += uint64(i) * uint64(ty.elem.slots())
	default:
		v.slot += 4 * uint64(i) * ty.elem.locations
	}
	return v
}

// genericSlot returns the first slot of a scalar or vector that has a location.
// Only three or four components of 64 bits go on into a second one.
func (t *table) genericSlot(v varying, ty *typ) uint32 {
	n := uint64(ty.slots())
	switch last := (v.slot + n - 1) / 4; {
	case ty.ssa.Bits < 16 || v.slot%4+min(n, 4) > 4 || ty.ssa.Bits == 64 && v.slot%2 != 0:
		panic(t.invalid("an %s does not fit a location", ty.op))
	case last >= ir.NumLocations:
		panic(fault.Limit.Errorf("location %d is past the last, %d", last, ir.NumLocations-1))
	}
	return uint32(v.slot)
}

// isPerPrimitive reports whether a variable belongs to a patch or a mesh's
// primitive, and not to a vertex.
func isPerPrimitive(ty *typ, q *qualifiers) bool {
	for ty.isArray() {
		ty = ty.elem
	}
	if ty.op == spv.OpTypeStruct && len(ty.members) > 0 && ty.members[0].own.perPrimitive {
		return true
	}
	return q.perPrimitive
}
