package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/debug"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/flow"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/input"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/module"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/output"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A translator follows an entry point's control flow, and hands each instruction to
// the package that knows it.
type translator struct {
	*value.Table
	paths     *flow.Paths
	frame     *frame
	allocator *memory.Allocator
	rings     *ring.Set
	inputs    *input.Reader
	outputs   *output.Writer
	lines     *debug.Follower

	specialization map[uint32][]byte
	specialized    bool   // a specialization constant has been evaluated
	invocations    uint32 // of a geometry shader, for each primitive
	corners        uint32 // the vertices of such a primitive
	roundedToEven  uint32 // the sum of the float sizes for which that is asked
	unarranged     uint32 // the sum of the float sizes whose arithmetic may by default not be rearranged
}

// Translate returns the IR of one entry point. The error is a [*fault.Error].
func Translate(binary []byte, o Options) (s *ir.Shader, err error) {
	defer fault.Catch(&err)
	if o.First != nil {
		return translateMerged(binary, o), nil
	}
	t := newTranslator(newShader(o), binary, o)
	t.executionModes()
	t.body()
	if o.Stage == ir.Geometry {
		strips := t.outputs.PlanStrips()
		if strips != nil {
			return translateExporting(t, strips, binary, o), nil
		}
	}
	complete(t.Shader, o, t)
	return t.Shader, nil
}

// body translates the entry point at the cursor.
func (t *translator) body() {
	t.Place = ir.Prologue
	if t.Shader.Stage == ir.Geometry {
		t.outputs.StartGeometry()
	}
	if t.Shader.Stage.HasWorkgroups() {
		memory.ClearShared(t.Table, t.inputs.LaunchIndex)
	}
	_, returns := t.call(t.Module.Entry.Function, nil)
	t.lines.Finish()
	// The code that sends an output on is for the line that last stored it.
	t.Place = ir.Unplaced
	if returns {
		t.outputs.Finish()
	}
}

// complete finishes a shader whose stages have been translated.
func complete(s *ir.Shader, o Options, stages ...*translator) {
	for _, t := range stages {
		t.Place = ir.Unplaced
		memory.ResolveChoices(t.Table)
	}
	for _, t := range stages {
		t.ClosePrologue()
	}
	stages[0].inputs.LayOut()
	s.UpdateCFG()
	s.RepairSSA()
	for _, t := range stages {
		if !o.Reference { // a driver may rearrange an invariant output, if it always does
			t.outputs.MarkInvariant()
		}
	}
	memory.MarkReadOnly(s)
	if o.Layout == nil {
		memory.SeparateBindings(s)
	}
	if err := s.Validate(); err != nil {
		panic(fault.Invalid.Errorf("operands do not fit their instruction: %v", err))
	}
	memory.Retype(s)
}

// InputSlots returns a function that reports whether an entry point may read an
// input slot. It goes by the variables that the module's code mentions, and
// says yes to the slots of built-ins. The error is a [*fault.Error].
func InputSlots(binary []byte, entry string, stage ir.Stage) (reads func(slot uint32) bool, err error) {
	defer fault.Catch(&err)
	o := Options{Entry: entry, Stage: stage}
	t := newTranslator(newShader(o), binary, o)
	slots := input.Declared(t.Table, t.Module.Mentioned(t.Module.Variables(spv.StorageClassInput)))
	// The pipeline may give a specialized array any length.
	all := t.specialized
	return func(slot uint32) bool { return all || int(slot) >= len(slots) || slots[slot] }, nil
}

func newShader(o Options) *ir.Shader {
	state := o.state()
	epilog := state.Epilog && o.Stage == ir.Fragment
	var source *ir.Source
	if o.Lines {
		source = ir.NewSource()
	}
	return ir.NewShader(ir.Interface{
		Source: source, Stage: o.Stage, WaveSize: o.WaveSize, Workgroup: [3]uint32{1, 1, 1}, FeedsRing: o.FeedsRing && o.Stage.MakesVertex(),
		Prolog: state.Prolog && o.Stage == ir.Vertex, Epilog: epilog, Layout: o.Layout, Unoptimised: o.Unoptimised,
		NullDescriptors: o.Robust.NullDescriptors,
		// Only the export of depth has room for an alpha beside the colour's.
		DepthInEpilog: epilog && state.AlphaToCoverage && state.AlphaToOne,
	})
}

func newTranslator(s *ir.Shader, binary []byte, o Options) *translator {
	state, loose := o.state(), o.Pipeline == nil
	t := &translator{specialization: o.Specialization}
	t.Table = value.NewTable(module.Parse(binary, o.Entry, o.Stage), s, t.global)
	t.Reference, t.Place = o.Reference, ir.Prologue
	t.lines = debug.Follow(t.Table, binary)
	t.paths = flow.NewPaths(t.Builder)
	t.allocator = &memory.Allocator{Table: t.Table, Robust: o.Robust}
	t.rings = &ring.Set{Table: t.Table}
	t.inputs = &input.Reader{
		Table: t.Table, Rings: t.rings, State: state, Loose: loose,
		Robust: o.Robust, Features: o.Features, ViewIsDevice: o.ViewIsDevice,
	}
	t.outputs = &output.Writer{Table: t.Table, Rings: t.rings, State: state, Loose: loose, NextReads: o.Consumed}
	return t
}
