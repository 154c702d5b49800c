package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A slotSet has an entry for each slot that has a location.
type slotSet [4 * ir.NumLocations]bool

// InputSlots returns a function that reports whether an entry point may read an
// input slot. It goes by the variables that the module's code mentions, and
// says yes to the slots of built-ins. The error is a [*fault.Error].
func InputSlots(binary []byte, entry string, stage ir.Stage) (reads func(slot uint32) bool, err error) {
	defer fault.Catch(&err)
	m := parse(binary, entry, stage)
	// A literal may look like an ID, which errs on the safe side.
	mentioned := make([]bool, len(m.definitions))
	for _, in := range m.instructions[m.firstCode:] {
		for _, id := range in.Operands {
			if int(id) < len(mentioned) {
				mentioned[id] = true
			}
		}
	}
	t := newTranslator(m, Options{Entry: entry, Stage: stage})
	slots := t.declaredInputs(func(id uint32) bool { return mentioned[id] })
	// The pipeline may give a specialized array any length.
	all := t.specialized
	return func(slot uint32) bool { return all || int(slot) >= len(slots) || slots[slot] }, nil
}

// declaredInputs returns the slots of some of the entry point's input variables.
func (t *translator) declaredInputs(include func(id uint32) bool) *slotSet {
	slots := new(slotSet)
	for _, variable := range t.variables(spv.StorageClassInput) {
		if !include(variable.Result) {
			continue
		}
		t.in = variable
		ty, q := t.pointee(t.resultType()), t.qualifiers(variable.Result)
		if t.options.Stage > ir.Compute && ty.isArray() && !isPerPrimitive(ty, &q) {
			ty = ty.elem // one for each vertex
		}
		t.markSlots(slots, newVarying(q), ty)
	}
	return slots
}

func (t *translator) markSlots(slots *slotSet, v varying, ty *typ) {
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
