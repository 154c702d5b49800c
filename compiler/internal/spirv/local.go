package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A storage holds a variable that is private to an invocation. Arrays and
// matrices are pushed down to the leaves: an array of structs is a struct of
// arrays, and each leaf is one IR variable.
type storage struct {
	members  []*storage
	variable *ir.Variable
	// written has, for an output, the components stored in each element.
	written []uint8
	// held is a handle or a pointer, which the IR cannot store. Front ends put
	// them in variables only to pass them on, so one store is enough.
	held *value
}

// newStorage makes room for n values of a type.
func (t *table) newStorage(ty *typ, n uint64) *storage {
	t.spend(8)
	switch {
	case n > MaxInstructions:
		panic(fault.Limit.Errorf("a private array has more than %d elements", MaxInstructions))
	case ty.isNumeric():
		return &storage{variable: t.Shader.NewVariable(ty.ssa, uint32(n))}
	case ty.op == spv.OpTypeRuntimeArray:
		panic(t.invalid("a private array has no length"))
	case ty.op == spv.OpTypeArray || ty.op == spv.OpTypeMatrix:
		return t.newStorage(ty.elem, n*uint64(ty.length))
	case ty.op != spv.OpTypeStruct && n > 1:
		panic(fault.Unsupported.Errorf("a private array of %s", ty.op))
	}
	s := &storage{members: make([]*storage, len(ty.members))}
	for i, m := range ty.members {
		s.members[i] = t.newStorage(m.typ, n)
	}
	return s
}

// newLocal returns a variable that is private to an invocation.
func (t *table) newLocal(ty *typ) local { return local{storage: t.newStorage(ty, 1)} }

// A local is a place in a storage.
type local struct {
	*storage
	index sum
}

func (l local) part(t *table, ty *typ, i subscript) place {
	switch ty.op {
	case spv.OpTypeVector:
		return component{l, ty, i}
	case spv.OpTypeStruct:
		if len(l.members) != len(ty.members) {
			panic(t.invalid("the pointer has the wrong type"))
		}
		return local{l.members[i.n], l.index}
	}
	return local{l.storage, t.flatten(l.index, ty.length, i)}
}

func (l local) read(t *table, ty *typ) value {
	switch {
	case l.variable != nil:
		return value{ssa: t.LoadVar(l.variable, t.total(l.index))}
	case l.held == nil:
		panic(fault.Unsupported.Errorf("a variable or phi that chooses an %s at run time", ty.op))
	}
	return *l.held
}

func (l local) write(t *table, ty *typ, v value) {
	switch {
	case l.variable != nil:
		l.writeComponents(t, t.typed(v, l.variable.Type), 0xf)
	case l.held != nil:
		panic(fault.Unsupported.Errorf("a variable or phi that chooses an %s at run time", ty.op))
	default:
		l.held = new(v)
	}
}

// writeComponents stores an element, in which the components of mask are new.
func (l local) writeComponents(t *table, data *ir.Value, mask uint8) {
	t.StoreVar(l.variable, t.total(l.index), data)
	for i := range l.written {
		if l.index.rest != nil || l.index.constant == int64(i) {
			l.written[i] |= mask
		}
	}
}

// A component is a place in a local vector.
type component struct {
	of     local
	vector *typ
	index  subscript
}

func (c component) part(t *table, _ *typ, _ subscript) place {
	panic(t.invalid("the pointer has the wrong type"))
}

func (c component) read(t *table, _ *typ) value {
	return value{ssa: t.extractAt(t.load(c.of, c.vector).ssa, c.index)}
}

func (c component) write(t *table, _ *typ, v value) {
	mask := uint8(0xf)
	if c.index.ssa == nil {
		mask = 1 << uint64(c.index.n)
	}
	c.of.writeComponents(t, t.insertAt(t.load(c.of, c.vector).ssa, t.numeric(v), c.index), mask)
}

// snapshot copies a value to a variable, so that it can be indexed at run time.
func (t *table) snapshot(v value) local {
	l := t.newLocal(v.typ)
	t.store(l, v.typ, v)
	return l
}
