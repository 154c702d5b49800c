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
	"fmt"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// The limits. That on nesting is SPIR-V's own universal limit.
const (
	MaxModuleBytes  = 32 << 20
	MaxNesting      = 1023    // of constructs and calls together, and of types and constants
	MaxInstructions = 1 << 20 // of IR, once calls are inlined and composites split
	MaxSharedBytes  = 64 << 10
	MaxInvocations  = 1024 // in a workgroup

	// maxWork bounds the steps that emit nothing, such as calls of an empty
	// function or copies of a composite.
	maxWork = 8 * MaxInstructions
)

// A translator holds the state of one translation.
type translator struct {
	*module
	options Options
	state   shader.Pipeline // zero for a loose shader
	shader  *ir.Shader
	b       ir.Builder
	in      *instruction // the one being translated

	values []value // by the index of the defining instruction
	types  []*typ  // likewise
	// prologue is where constants and initial values go, in the entry block.
	prologue  ir.Cursor
	constants map[constantKey]*ir.Value
	// folding is set while a constant is evaluated, and specialized once a
	// specialization constant has been.
	folding, specialized bool
	floatControls

	flow
	frame        *frame
	outputs      []output
	floatColours [maxTargets]bool // by location
	// captures says that the stage has transform feedback.
	captures bool
	rings
	// sharedBlocks says that shared variables are explicit views of one memory.
	sharedBlocks bool

	depth, work int
}

// Translate returns the IR of one entry point. The error is a [*fault.Error].
func Translate(binary []byte, o Options) (s *ir.Shader, err error) {
	defer fault.Catch(&err)
	t := newTranslator(parse(binary, o.Entry, o.Stage), o)
	main := t.entry.Function
	t.executionModes(main)
	if o.Stage == ir.Geometry {
		t.geometryShader(main)
	} else if _, returns := t.call(main, nil); returns {
		t.finishOutputs()
	}
	t.prologue.Before.Remove()
	t.layOutInputs()

	s = t.shader
	s.UpdateCFG()
	s.RepairSSA()
	t.markInvariant()
	markReadOnly(s)
	if o.Layout == nil {
		separateBindings(s)
	}
	if err := s.Validate(); err != nil {
		return nil, fault.Invalid.Errorf("operands do not fit their instruction: %v", err)
	}
	return s, nil
}

func newTranslator(m *module, o Options) *translator {
	var state shader.Pipeline
	if o.Pipeline != nil {
		state = *o.Pipeline
	}
	epilog := state.Epilog && o.Stage == ir.Fragment
	s := ir.NewShader(ir.Interface{
		Stage: o.Stage, WaveSize: o.WaveSize, Workgroup: [3]uint32{1, 1, 1}, FeedsRing: o.FeedsRing && o.Stage.MakesVertex(),
		Prolog: state.Prolog && o.Stage == ir.Vertex, Epilog: epilog, Layout: o.Layout, Unoptimised: o.Unoptimised,
		// Only the export of depth has room for an alpha beside the colour's.
		DepthInEpilog: epilog && state.AlphaToCoverage && state.AlphaToOne,
	})
	t := &translator{
		module: m, options: o, state: state, shader: s, b: *s.At(s.Entry().End()), in: &instruction{},
		values: make([]value, len(m.instructions)), types: make([]*typ, len(m.instructions)),
		constants: map[constantKey]*ir.Value{}, flow: flow{transit: map[*ir.List]bool{}},
	}
	t.prologue = ir.Before(t.b.Undef(ir.Word))
	return t
}

// invalid returns a fault in the current instruction.
func (t *translator) invalid(format string, args ...any) *fault.Error {
	return t.in.invalid(fmt.Sprintf(format, args...))
}

// spend accounts for n steps of work.
func (t *translator) spend(n int) {
	if t.work += n; t.work > maxWork || t.shader.NumValues() > MaxInstructions {
		panic(fault.Limit.Errorf("the shader grows past %d instructions when calls are inlined and composites split", MaxInstructions))
	}
}

// descend accounts for a level of nesting, until ascend.
func (t *translator) descend() {
	if t.depth++; t.depth > MaxNesting {
		panic(fault.Limit.Errorf("constructs, calls or types nest more than %d deep", MaxNesting))
	}
}

func (t *translator) ascend() { t.depth-- }

func (t *translator) requireStage(stage ir.Stage) {
	if t.options.Stage != stage {
		panic(t.invalid("not allowed in stage %s", t.options.Stage))
	}
}
