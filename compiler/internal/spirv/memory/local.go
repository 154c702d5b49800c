package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/arith"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A storage holds a variable that is private to an invocation. Arrays and
// matrices are pushed down to the leaves: an array of structs is a struct of
// arrays, and each leaf is one IR variable.
type storage struct {
	members  []*storage
	Variable *ir.Variable
	// Written has, for an output, the components stored in each element.
	Written []uint8
	// fields has the variables of an opaque object, each of some length, by name.
	fields map[string]*ir.Variable
	length uint32
	// isPointer says that Variable has the words of a pointer that is chosen at run time.
	isPointer bool
	// held is a handle or any other pointer, which the IR cannot store. Front ends
	// put them in variables only to pass them on, so one store is enough.
	held *value.Value
}

// newStorage makes room for n values of a type.
func newStorage(t *value.Table, ty *value.Type, n uint64) *storage {
	t.Spend(8)
	switch {
	case n > arith.MaxInstructions:
		panic(fault.Limit.Errorf("a private array has more than %d elements", arith.MaxInstructions))
	case ty.IsNumeric():
		return &storage{Variable: t.Shader.NewVariable(ty.SSA, uint32(n))}
	case ty.Op == spv.OpTypeRayQueryKHR:
		return &storage{fields: map[string]*ir.Variable{}, length: uint32(n)}
	case isChoosable(t, ty):
		return &storage{Variable: t.Shader.NewVariable(ir.Word.Vector(pointerWords), uint32(n)), isPointer: true}
	case ty.Op == spv.OpTypeRuntimeArray:
		panic(t.Invalid("a private array has no length"))
	case ty.Op == spv.OpTypeArray || ty.Op == spv.OpTypeMatrix:
		return newStorage(t, ty.Elem, n*uint64(ty.Length))
	case ty.Op != spv.OpTypeStruct && n > 1:
		panic(fault.Unsupported.Errorf("a private array of %s", ty.Op))
	}
	s := &storage{members: make([]*storage, len(ty.Members))}
	for i, m := range ty.Members {
		s.members[i] = newStorage(t, m.Type, n)
	}
	return s
}

// NewLocal returns a variable that is private to an invocation.
func NewLocal(t *value.Table, ty *value.Type) Local { return Local{storage: newStorage(t, ty, 1)} }

// A Local is a place in a storage.
type Local struct {
	*storage
	Index Sum
}

// Part implements [value.Place].
func (l Local) Part(t *value.Table, ty *value.Type, i value.Subscript) value.Place {
	switch ty.Op {
	case spv.OpTypeVector:
		return component{l, ty, i}
	case spv.OpTypeStruct:
		if len(l.members) != len(ty.Members) {
			panic(t.Invalid("the pointer has the wrong type"))
		}
		return Local{l.members[i.N], l.Index}
	}
	return Local{l.storage, flatten(t, l.Index, ty.Length, i)}
}

// Read implements [value.Place].
func (l Local) Read(t *value.Table, ty *value.Type) value.Value {
	switch {
	case l.isPointer:
		return chosenPointer(t, ty, t.LoadVar(l.Variable, total(t, l.Index)))
	case l.Variable != nil:
		return value.Value{SSA: t.LoadVar(l.Variable, total(t, l.Index))}
	case l.held == nil:
		panic(fault.Unsupported.Errorf("a variable or phi that chooses an %s at run time", ty.Op))
	}
	return *l.held
}

// Write implements [value.Writable].
func (l Local) Write(t *value.Table, ty *value.Type, v value.Value) {
	switch {
	case l.isPointer:
		t.StoreVar(l.Variable, total(t, l.Index), pointerWordsOf(t, v))
	case l.Variable != nil:
		l.writeComponents(t, t.Typed(v, l.Variable.Type), 0xf)
	case l.held != nil:
		panic(fault.Unsupported.Errorf("a variable or phi that chooses an %s at run time", ty.Op))
	default:
		l.held = new(v)
	}
}

// writeComponents stores an element, in which the components of mask are new.
func (l Local) writeComponents(t *value.Table, data *ir.Value, mask uint8) {
	t.StoreVar(l.Variable, total(t, l.Index), data)
	for i := range l.Written {
		if l.Index.Rest != nil || l.Index.Constant == int64(i) {
			l.Written[i] |= mask
		}
	}
}

// Field returns where an opaque object keeps some part of its state.
func (l Local) Field(t *value.Table, name string, ty ir.Type) (variable *ir.Variable, index *ir.Value) {
	if l.fields == nil {
		panic(t.Invalid("the pointer has the wrong type"))
	}
	if l.fields[name] == nil {
		l.fields[name] = t.Shader.NewVariable(ty, l.length)
	}
	return l.fields[name], total(t, l.Index)
}

// A component is a place in a local vector.
type component struct {
	of     Local
	vector *value.Type
	index  value.Subscript
}

func (c component) Part(t *value.Table, _ *value.Type, _ value.Subscript) value.Place {
	panic(t.Invalid("the pointer has the wrong type"))
}

func (c component) Read(t *value.Table, _ *value.Type) value.Value {
	return value.Value{SSA: t.ExtractAt(t.Load(c.of, c.vector).SSA, c.index)}
}

func (c component) Write(t *value.Table, _ *value.Type, v value.Value) {
	mask := uint8(0xf)
	if c.index.SSA == nil {
		mask = 1 << uint64(c.index.N)
	}
	c.of.writeComponents(t, t.InsertAt(t.Load(c.of, c.vector).SSA, t.Numeric(v), c.index), mask)
}

// Snapshot copies a value to a variable, so that it can be indexed at run time.
func Snapshot(t *value.Table, v value.Value) Local {
	l := NewLocal(t, v.Type)
	t.Store(l, v.Type, v)
	return l
}
