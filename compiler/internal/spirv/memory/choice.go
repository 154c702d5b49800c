package memory

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A pointer into a storage buffer or into shared memory may be chosen at run time. While
// it passes through a select, a phi or a variable, it is a vector of these words.
const (
	bufferWord = iota // one more than an index into [value.Choices], or 0 if it is null
	indexWord         // of the descriptor
	offsetWord
	pointerWords
)

// isChoosable reports whether SPIR-V lets pointers of a type be chosen at run time.
func isChoosable(t *value.Table, ty *value.Type) bool {
	if !ty.IsPointer() || ty.Class != spv.StorageClassStorageBuffer && ty.Class != spv.StorageClassWorkgroup {
		return false
	}
	if ty.Op == spv.OpTypeUntypedPointerKHR {
		return true
	}
	target := t.Pointee(ty)
	return target.Op != spv.OpTypeMatrix && (!target.IsArray() || target.Elem.Op != spv.OpTypeMatrix && !target.Elem.Has(spv.DecorationBlock))
}

// pointerWordsOf returns the vector that stands for a pointer.
func pointerWordsOf(t *value.Table, v value.Value) *ir.Value {
	if v.Place == nil {
		return t.Zero(ir.Word.Vector(pointerWords))
	}
	m := inMemory(t, v.Place)
	offset := total(t, m.Offset)
	switch {
	case m.spacing != 0:
		panic(fault.Unsupported.Errorf("a pointer into a matrix that is chosen at run time"))
	case m.Space == ir.SpaceShared:
		return t.Vec(t.Word(1), t.Word(0), offset)
	case m.Space != ir.SpaceBuffer:
		panic(t.Invalid("the pointer has the wrong storage class"))
	case m.Res == &t.Choices.Any:
		return t.Vec(t.Extract(m.Index, bufferWord), t.Extract(m.Index, indexWord), offset)
	}
	t.Spend(len(t.Choices.Buffers))
	i := slices.IndexFunc(t.Choices.Buffers, func(b ir.Attr) bool { return b.Res == m.Res })
	if i < 0 {
		i = len(t.Choices.Buffers)
		t.Choices.Buffers = append(t.Choices.Buffers, ir.Attr{Res: m.Res})
	}
	t.Choices.Buffers[i].Access |= m.Access & (ir.Coherent | ir.Volatile)
	return t.Vec(t.Word(uint32(i+1)), m.Index, offset)
}

// chosenPointer returns the pointer that a vector stands for.
func chosenPointer(t *value.Table, ty *value.Type, words *ir.Value) value.Value {
	offset := Sum{Rest: t.Extract(words, offsetWord)}
	if ty.Class == spv.StorageClassWorkgroup {
		return value.Value{Place: Address{Space: ir.SpaceShared, Offset: offset, Packed: !hasSharedBlocks(t)}}
	}
	return value.Value{Place: Address{Space: ir.SpaceBuffer, Res: &t.Choices.Any, Index: t.Leading(words, offsetWord), Offset: offset}}
}

// hasSharedBlocks reports whether the entry point lays out its shared memory itself.
func hasSharedBlocks(t *value.Table) bool {
	t.Spend(len(t.Module.Entry.Interface))
	return slices.ContainsFunc(t.Module.Entry.Interface, func(id uint32) bool {
		in := t.Module.Definition(id)
		ty := t.Type(in.Type)
		return ty.Class == spv.StorageClassWorkgroup && (ty.Op != spv.OpTypePointer || t.Pointee(ty).Has(spv.DecorationBlock))
	})
}

// SelectPointer translates an OpSelect of logical pointers.
func SelectPointer(t *value.Table) value.Value {
	ty := t.ResultType()
	if !isChoosable(t, ty) {
		panic(fault.Unsupported.Errorf("OpSelect of this kind of pointer into storage class %s", ty.Class))
	}
	return chosenPointer(t, ty, t.Select(t.Condition(0), pointerWordsOf(t, t.Arg(1)), pointerWordsOf(t, t.Arg(2))))
}

// ComparePointers translates an OpPtrEqual, an OpPtrNotEqual or an OpPtrDiff.
func ComparePointers(t *value.Table) *ir.Value {
	a, b := pointerWordsOf(t, t.Arg(0)), pointerWordsOf(t, t.Arg(1))
	switch t.In.Op {
	case spv.OpPtrEqual:
		return t.Reduce(ir.OpIAnd, t.ALU(ir.OpIEq, a, b))
	case spv.OpPtrNotEqual:
		return t.Reduce(ir.OpIOr, t.ALU(ir.OpINe, a, b))
	}
	p, ty := Pointer(t, 0)
	bytes := t.ALU(ir.OpISub, t.Extract(a, offsetWord), t.Extract(b, offsetWord))
	elements := t.WithInt(ir.OpIDiv, bytes, int64(inMemory(t, p).stride(t.Arg(0).Type, ty)))
	return t.Convert(ir.OpI2I, t.NumericResult().Bits, elements)
}

// ResolveChoices repeats each access through a chosen pointer for every buffer that it
// may reach. Those are only known at the end, since a loop may bring in another.
//
//	r = load p    becomes    if p.buffer == 1 { r = load @0 } else { r = load @1 }
func ResolveChoices(t *value.Table) {
	var accesses []*ir.Value
	for b := range t.Shader.Body.Blocks() {
		for v := range b.Values() {
			if v.Res == &t.Choices.Any {
				accesses = append(accesses, v)
			}
		}
	}
	for _, v := range slices.Backward(accesses) {
		resolve(t, v)
	}
}

func resolve(t *value.Table, v *ir.Value) {
	buffers := t.Choices.Buffers
	if len(buffers) == 0 {
		panic(fault.Unsupported.Errorf("a null or undefined pointer"))
	}
	var result *ir.Variable
	if v.Type != ir.Void {
		result = t.Shader.NewVariable(v.Type, 1)
	}
	t.Cursor = ir.Before(v)
	which := t.Extract(v.Args[0], bufferWord)
	for i, buffer := range buffers {
		t.Spend(1)
		var rung *ir.Construct
		if i < len(buffers)-1 {
			rung = t.If(t.WithInt(ir.OpIEq, which, int64(i+1)))
		}
		access := repeatFor(t, v, buffer)
		if result != nil {
			t.StoreVar(result, t.Word(0), access)
		}
		if rung != nil {
			t.Else(rung)
		}
	}
	if result != nil {
		t.Cursor = ir.Before(v)
		v.ReplaceUses(t.LoadVar(result, t.Word(0)))
	}
	v.Remove()
}

// repeatFor emits an access like v to one buffer.
func repeatFor(t *value.Table, v *ir.Value, buffer ir.Attr) *ir.Value {
	attr, args := v.Attr, slices.Clone(v.Args)
	attr.Res, args[0] = buffer.Res, t.Word(0)
	attr.Access &^= ir.NonUniform | ir.Reorder
	if v.Op == ir.OpBufferSize {
		attr.Res.Measured = true
	} else {
		attr.Access |= buffer.Access
	}
	if attr.Res.Count != 1 {
		args[0] = t.Extract(v.Args[0], indexWord)
		attr.Access |= ir.NonUniform
	}
	return t.Emit(v.Op, v.Type, attr, args...)
}
