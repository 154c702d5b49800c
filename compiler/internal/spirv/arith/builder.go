// Package arith builds IR arithmetic from operands that are not trusted. It knows
// nothing of SPIR-V.
package arith

import (
	"fmt"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// MaxInstructions bounds the IR, once calls are inlined and composites split.
const MaxInstructions = 1 << 20

// maxWork bounds the steps that emit nothing, such as calls of an empty function or
// copies of a composite.
const maxWork = 8 * MaxInstructions

// A Builder emits IR as [ir.Builder] does, but checks what that takes on trust, and
// makes each constant once.
type Builder struct {
	ir.Builder
	// Folding makes ALU operations give constants, as their operands must be.
	Folding bool
	// These are sums of the bit sizes whose float operations are all exact.
	Preserved uint32 // NaNs, infinities and the sign of zero must be kept
	Strict    uint32 // some rewrite or other is forbidden
	// Reference asks for a driver's leeway to be marked. Relaxed is then given to the
	// ALU operations that are made, and only Exact makes them exact.
	Reference, Relaxed bool

	source    func() string
	prologue  ir.Cursor // where constants and initial values go, in the entry block
	constants map[constantKey]*ir.Value
	work      int
}

// NewBuilder starts on an empty shader. The source function names what is being
// translated, for faults.
func NewBuilder(s *ir.Shader, source func() string) *Builder {
	b := &Builder{Builder: *s.At(s.Entry().End()), source: source, constants: map[constantKey]*ir.Value{}}
	b.prologue = ir.Before(b.Builder.Undef(ir.Word))
	return b
}

// InPrologue runs f with the cursor in the prologue, and with folding on.
func (b *Builder) InPrologue(f func()) {
	saved, folding := b.Builder, b.Folding
	b.Cursor, b.Place, b.Exact, b.Folding = b.prologue, ir.Prologue, false, true
	f()
	b.Builder, b.Folding = saved, folding
}

// ClosePrologue removes the mark of the prologue's end. Nothing may be built after it.
func (b *Builder) ClosePrologue() { b.prologue.Before.Remove() }

// Invalid returns a fault in what is being translated.
func (b *Builder) Invalid(format string, args ...any) *fault.Error {
	return fault.Invalid.Errorf("%s: %s", b.source(), fmt.Sprintf(format, args...))
}

// Spend accounts for n steps of work.
func (b *Builder) Spend(n int) {
	b.work += n
	if b.work > maxWork || b.Shader.NumValues() > MaxInstructions {
		panic(fault.Limit.Errorf("the shader grows past %d instructions when calls are inlined and composites split", MaxInstructions))
	}
}
