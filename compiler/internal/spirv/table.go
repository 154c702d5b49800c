package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// MaxNesting is SPIR-V's universal limit on constructs. It is applied to those and
// calls together, and to types and constants.
const MaxNesting = 1023

// A table holds the type or value of each ID, while a shader is built from a module.
type table struct {
	*builder
	module *module
	in     *instruction // the one being translated

	global func() value
	values []value // by the index of the defining instruction
	types  []*typ  // likewise
	depth  int
}

// newTable returns an empty table. When a constant or a global variable is first
// used, its instruction becomes the current one, and global is called for its value.
func newTable(m *module, s *ir.Shader, global func() value) *table {
	t := &table{
		module: m, in: &m.instructions[0], global: global,
		values: make([]value, len(m.instructions)), types: make([]*typ, len(m.instructions)),
	}
	t.builder = newBuilder(s, func() string { return t.in.String() })
	return t
}

// value returns the value of an ID. Constants and global variables are made on
// first use, in the entry block.
func (t *table) value(id uint32) value {
	i := t.module.index(id)
	if t.values[i].typ != nil {
		return t.values[i]
	}
	if t.module.firstCode != 0 && i >= t.module.firstCode || t.module.instructions[i].Type == 0 {
		panic(t.invalid("%%%d has no value here", id))
	}
	user := t.in
	t.in = &t.module.instructions[i]
	t.descend()
	t.inPrologue(func() { t.define(t.global(), t.qualifiers(id)) })
	t.ascend()
	t.in = user
	return t.values[i]
}

// define gives the current instruction its result.
func (t *table) define(v value, q qualifiers) {
	v = t.as(v, t.resultType())
	v.nonUniform = v.nonUniform || q.access&ir.NonUniform != 0
	t.values[t.module.index(t.in.Result)] = v
}

// descend accounts for a level of nesting, until ascend.
func (t *table) descend() {
	t.depth++
	if t.depth > MaxNesting {
		panic(fault.Limit.Errorf("constructs, calls or types nest more than %d deep", MaxNesting))
	}
}

func (t *table) ascend() { t.depth-- }

func (t *table) requireStage(stage ir.Stage) {
	if t.Shader.Stage != stage {
		panic(t.invalid("not allowed in stage %s", t.Shader.Stage))
	}
}
