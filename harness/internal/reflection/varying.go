package reflection

import (
	"cmp"
	"errors"
	"slices"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// A varying is what one stage hands to the next, for each vertex, primitive or patch.
// Its type has no array of the vertices or primitives.
type varying struct{ field }

// is reports whether the variable has a decoration, or a member of its block does.
func (f field) is(kind spv.Decoration) bool {
	return f.has(kind) || slices.ContainsFunc(f.typ.withoutArrays().members, func(m field) bool { return m.has(kind) })
}

// isArrayed reports whether a variable has an element for each vertex or primitive.
func (m *module) isArrayed(v *variable) bool {
	switch m.Model {
	case spv.ExecutionModelTessellationControl, spv.ExecutionModelTessellationEvaluation, spv.ExecutionModelGeometry:
		return (v.class == spv.StorageClassInput || m.Model == spv.ExecutionModelTessellationControl) && !v.is(spv.DecorationPatch)
	case spv.ExecutionModelMeshEXT, spv.ExecutionModelMeshNV:
		return v.class == spv.StorageClassOutput
	}
	return v.is(spv.DecorationPerVertexKHR)
}

// perVertex is the built-in variables that pass from stage to stage like any other.
var perVertex = []spv.BuiltIn{spv.BuiltInPosition, spv.BuiltInPointSize, spv.BuiltInClipDistance, spv.BuiltInCullDistance}

// varyings returns the entry point's inputs or outputs that another stage sees. Of
// the built-in variables, those are the ones given, and any block of them.
func (m *module) varyings(class spv.StorageClass, builtIns ...spv.BuiltIn) (varyings []varying) {
	for _, v := range m.interfaceOf(class) {
		switch {
		case v.has(spv.DecorationBuiltIn) && !slices.Contains(builtIns, v.builtIn()):
		case v.is(spv.DecorationBuiltIn) && len(builtIns) == 0:
		case v.decorations[spv.DecorationStream] != 0, v.is(spv.DecorationPerTaskNV): // these never reach the rasteriser
		case m.isArrayed(v):
			varyings = append(varyings, varying{field{v.typ.inner(), v.decorations}})
		default:
			varyings = append(varyings, varying{v.field})
		}
	}
	return varyings
}

// hasBuiltIn reports whether a varying is a built-in variable, or has it as a member.
func (v varying) hasBuiltIn(which spv.BuiltIn) bool {
	return slices.ContainsFunc(append([]field{v.field}, v.typ.members...), func(f field) bool {
		return f.has(spv.DecorationBuiltIn) && f.builtIn() == which
	})
}

// interpolates reports whether a fragment shader can take a type without Flat.
func (t *dataType) interpolates() bool {
	if t.element != nil {
		return t.element.interpolates()
	}
	if t.op == spv.OpTypeStruct {
		return !slices.ContainsFunc(t.members, func(m field) bool { return !m.typ.interpolates() })
	}
	return t.op == spv.OpTypeFloat && t.width <= 32
}

// maxLocations is more than any device has.
const maxLocations = 256

var errInterface = errors.New("an input or output is too large, or has a type that cannot pass between stages")

// checkInterface refuses what no partner could be made for.
func (m *module) checkInterface() error {
	for _, v := range slices.Concat(m.varyings(spv.StorageClassInput, perVertex...), m.varyings(spv.StorageClassOutput, perVertex...)) {
		if v.decorations[spv.DecorationLocation] >= maxLocations || v.typ.locations() > maxLocations {
			return errInterface
		}
	}
	return nil
}

// locations returns how many a type takes, or more than maxLocations if it cannot
// be an input or output.
func (t *dataType) locations() uint32 {
	const tooMany = maxLocations + 1
	switch t.op {
	case spv.OpTypeArray, spv.OpTypeMatrix:
		return min(cmp.Or(t.length, tooMany), tooMany) * min(t.element.locations(), tooMany)
	case spv.OpTypeStruct:
		var sum uint32
		for _, member := range t.members {
			sum += min(member.typ.locations(), tooMany)
		}
		return sum
	}
	scalar, count := t.components()
	if !slices.Contains([]uint32{16, 32, 64}, scalar.width) || count < 1 || count > 4 {
		return tooMany
	}
	return (count*scalar.width + 127) / 128
}

// A slot is a scalar or a vector of a vertex shader's inputs or a fragment shader's
// outputs.
type slot struct {
	location, component uint32
	typ                 *dataType
}

// slots takes apart a varying, which cannot be a structure there.
func (v varying) slots() (slots []slot) {
	t := v.typ
	for t.op == spv.OpTypeArray || t.op == spv.OpTypeMatrix {
		t = t.element
	}
	for offset := uint32(0); offset < v.typ.locations(); offset += t.locations() {
		slots = append(slots, slot{v.decorations[spv.DecorationLocation] + offset, v.decorations[spv.DecorationComponent], t})
	}
	return slots
}
