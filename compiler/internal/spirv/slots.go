package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A slotSet has an entry for each slot that has a location.
type slotSet [4 * ir.NumLocations]bool

// declaredInputs returns the slots of some of the entry point's input variables.
func (t *table) declaredInputs(include func(id uint32) bool) *slotSet {
	slots := new(slotSet)
	for _, variable := range t.module.variables(spv.StorageClassInput) {
		if !include(variable.Result) {
			continue
		}
		t.in = variable
		ty, q := t.pointee(t.resultType()), t.qualifiers(variable.Result)
		if t.Shader.Stage > ir.Compute && ty.isArray() && !isPerPrimitive(ty, &q) {
			ty = ty.elem // one for each vertex
		}
		t.markSlots(slots, newVarying(q), ty)
	}
	return slots
}

func (t *table) markSlots(slots *slotSet, v varying, ty *typ) {
	switch {
	case v.has(spv.DecorationBuiltIn):
	case ty.hasParts():
		for i := range int(ty.length) {
			t.spend(1 + len(ty.members)/8)
			t.markSlots(slots, v.at(ty, i), ty.part(i))
		}
	default:
		for slot := v.slot; slot < min(v.slot+uint64(ty.slots()), uint64(len(slots))); slot++ {
			slots[slot] = true
		}
	}
}
