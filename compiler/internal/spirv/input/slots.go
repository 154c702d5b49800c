package input

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/varying"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A slotSet has an entry for each slot that has a location.
type slotSet [4 * ir.NumLocations]bool

// Declared returns the slots of some input variables.
func Declared(t *value.Table, variables []uint32) *slotSet {
	slots := new(slotSet)
	for _, variable := range variables {
		t.In = t.Module.Definition(variable)
		ty, q := t.Pointee(t.ResultType()), t.Qualifiers(variable)
		if (t.Shader.Stage > ir.Compute || q.PerVertex) && ty.IsArray() && !varying.IsPerPrimitive(ty, &q) {
			ty = ty.Elem // one for each vertex
		}
		markSlots(t, slots, varying.At(q), ty)
	}
	return slots
}

func markSlots(t *value.Table, slots *slotSet, v varying.Position, ty *value.Type) {
	switch {
	case v.Has(spv.DecorationBuiltIn):
	case ty.HasParts():
		for i := range int(ty.Length) {
			t.Spend(1 + len(ty.Members)/8)
			markSlots(t, slots, v.Part(ty, i), ty.Part(i))
		}
	default:
		for slot := v.Slot; slot < min(v.Slot+uint64(ty.Slots()), uint64(len(slots))); slot++ {
			slots[slot] = true
		}
	}
}
