// Package spirv translates an entry point of a SPIR-V module to the IR.
//
// Calls are inlined as they are met. Pointers, structs, arrays, matrices and
// handles exist only during translation, as a [value] or a [place]. Private
// variables and phis become IR variables, which the optimiser turns into SSA.
// Types, constants and global variables are translated on first use, so a
// module may hold anything that its entry point does not reach.
//
// The module is not trusted. It is not validated in full, but whatever it
// holds, the result is valid IR or a [*fault.Error].
package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A translator follows an entry point's control flow, and hands each instruction to
// the package that knows it.
type translator struct {
	*table
	paths     *paths
	frame     *frame
	allocator *allocator
	rings     *rings
	inputs    *inputs
	outputs   *outputs

	specialization map[uint32][]byte
	specialized    bool   // a specialization constant has been evaluated
	invocations    uint32 // of a geometry shader, for each primitive
}

// Translate returns the IR of one entry point. The error is a [*fault.Error].
func Translate(binary []byte, o Options) (s *ir.Shader, err error) {
	defer fault.Catch(&err)
	t := newTranslator(binary, o)
	main := t.module.entry.Function
	t.executionModes(main)
	if o.Stage == ir.Geometry {
		t.outputs.startGeometry()
	}
	_, returns := t.call(main, nil)
	if returns {
		t.outputs.finishOutputs()
	}
	t.closePrologue()
	t.inputs.layOutInputs()

	s = t.Shader
	s.UpdateCFG()
	s.RepairSSA()
	t.outputs.markInvariant()
	markReadOnly(s)
	if o.Layout == nil {
		separateBindings(s)
	}
	if err := s.Validate(); err != nil {
		return nil, fault.Invalid.Errorf("operands do not fit their instruction: %v", err)
	}
	return s, nil
}

// InputSlots returns a function that reports whether an entry point may read an
// input slot. It goes by the variables that the module's code mentions, and
// says yes to the slots of built-ins. The error is a [*fault.Error].
func InputSlots(binary []byte, entry string, stage ir.Stage) (reads func(slot uint32) bool, err error) {
	defer fault.Catch(&err)
	t := newTranslator(binary, Options{Entry: entry, Stage: stage})
	slots := t.declaredInputs(t.module.mentioned())
	// The pipeline may give a specialized array any length.
	all := t.specialized
	return func(slot uint32) bool { return all || int(slot) >= len(slots) || slots[slot] }, nil
}

func newTranslator(binary []byte, o Options) *translator {
	var state shader.Pipeline
	loose := o.Pipeline == nil
	if !loose {
		state = *o.Pipeline
	}
	epilog := state.Epilog && o.Stage == ir.Fragment
	s := ir.NewShader(ir.Interface{
		Stage: o.Stage, WaveSize: o.WaveSize, Workgroup: [3]uint32{1, 1, 1}, FeedsRing: o.FeedsRing && o.Stage.MakesVertex(),
		Prolog: state.Prolog && o.Stage == ir.Vertex, Epilog: epilog, Layout: o.Layout, Unoptimised: o.Unoptimised,
		// Only the export of depth has room for an alpha beside the colour's.
		DepthInEpilog: epilog && state.AlphaToCoverage && state.AlphaToOne,
	})
	t := &translator{specialization: o.Specialization}
	t.table = newTable(parse(binary, o.Entry, o.Stage), s, t.global)
	t.paths = newPaths(t.builder)
	t.allocator = &allocator{table: t.table, robust: o.Robust}
	t.rings = &rings{table: t.table}
	t.inputs = &inputs{
		table: t.table, rings: t.rings, state: state, loose: loose,
		robust: o.Robust, features: o.Features, viewIsDevice: o.ViewIsDevice,
	}
	t.outputs = &outputs{table: t.table, rings: t.rings, state: state, loose: loose, nextReads: o.Consumed}
	return t
}
