// Package value holds what the IDs of a module stand for: types, and values. Structs,
// arrays, matrices, pointers and handles exist only here, and never reach the IR.
package value

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/arith"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/module"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// MaxNesting is SPIR-V's universal limit on constructs. It is applied to those and
// calls together, and to types and constants.
const MaxNesting = 1023

// A Table holds the type or value of each ID, while a shader is built from a module.
type Table struct {
	*arith.Builder
	Module *module.Module
	In     *module.Instruction // the one being translated
	// HasQuads says that each four lanes are a quad, and so have derivatives.
	HasQuads bool
	Choices  Choices

	global func() Value
	values []Value // by the index of the defining instruction
	types  []*Type // likewise
	depth  int
}

// NewTable returns an empty table. When a constant or a global variable is first
// used, its instruction becomes the current one, and global is called for its value.
func NewTable(m *module.Module, s *ir.Shader, global func() Value) *Table {
	t := &Table{
		Module: m, In: &m.Instructions[0], HasQuads: s.Stage == ir.Fragment, global: global,
		values: make([]Value, len(m.Instructions)), types: make([]*Type, len(m.Instructions)),
	}
	t.Builder = arith.NewBuilder(s, func() string { return t.In.String() })
	return t
}

// Value returns the value of an ID. Constants and global variables are made on
// first use, in the entry block.
func (t *Table) Value(id uint32) Value {
	i := t.Module.Index(id)
	if t.values[i].Type != nil {
		return t.values[i]
	}
	if t.Module.FirstCode != 0 && i >= t.Module.FirstCode || t.Module.Instructions[i].Type == 0 {
		panic(t.Invalid("%%%d has no value here", id))
	}
	user := t.In
	t.In = &t.Module.Instructions[i]
	t.Descend()
	t.InPrologue(func() { t.Define(t.global(), t.Qualifiers(id)) })
	t.Ascend()
	t.In = user
	return t.values[i]
}

// Define gives the current instruction its result.
func (t *Table) Define(v Value, q Qualifiers) {
	v = t.As(v, t.ResultType())
	v.NonUniform = v.NonUniform || q.Access&ir.NonUniform != 0
	v.Relaxed = v.Relaxed || q.Has(spv.DecorationRelaxedPrecision)
	t.values[t.Module.Index(t.In.Result)] = v
}

// Descend accounts for a level of nesting, until Ascend.
func (t *Table) Descend() {
	t.depth++
	if t.depth > MaxNesting {
		panic(fault.Limit.Errorf("constructs, calls or types nest more than %d deep", MaxNesting))
	}
}

// Ascend leaves a level of nesting.
func (t *Table) Ascend() { t.depth-- }

// RequireStage raises a fault in any other stage.
func (t *Table) RequireStage(stage ir.Stage) {
	if t.Shader.Stage != stage {
		panic(t.Invalid("not allowed in stage %s", t.Shader.Stage))
	}
}

// RequireQuads raises a fault in a shader that has no derivatives.
func (t *Table) RequireQuads() {
	if !t.HasQuads {
		panic(t.Invalid("not allowed in stage %s without derivative groups", t.Shader.Stage))
	}
}
