package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A place is what a pointer points to. Each method is told the place's type.
type place interface {
	// part returns the place of a member, element, column or component.
	part(t *translator, ty *typ, i subscript) place
	// read loads a value that has no parts.
	read(t *translator, ty *typ) value
}

// A writable place can also be stored to.
type writable interface {
	write(t *translator, ty *typ, v value)
}

// A subscript is an index: n if ssa is nil.
type subscript struct {
	ssa        *ir.Value
	n          int64
	nonUniform bool
}

// subscript returns operand i as an index.
func (t *translator) subscript(i int) subscript {
	v := t.scalar(i)
	if v.IsConst() {
		return subscript{n: ir.Signed(v.Type.Bits, v.Imm)}
	}
	return subscript{ssa: v, nonUniform: t.arg(i).nonUniform}
}

// A sum is an offset whose constant part is kept apart. The rest may be nil.
type sum struct {
	rest     *ir.Value
	constant int64
}

// advance returns s + i * stride, computed in a size.
func (t *translator) advance(s sum, i subscript, stride uint64, bits uint8) sum {
	if i.ssa == nil {
		s.constant += i.n * int64(stride)
		return s
	}
	term := t.convert(ir.OpI2I, bits, i.ssa)
	if stride != 1 {
		term = t.with(ir.OpIMul, term, int64(stride))
	}
	if s.rest != nil {
		term = t.alu(ir.OpIAdd, s.rest, term)
	}
	return sum{term, s.constant}
}

// flatten returns the index of element i of array number s, among arrays of n
// elements that lie end to end.
func (t *translator) flatten(s sum, n uint32, i subscript) sum {
	if s.constant *= int64(n); s.rest != nil {
		s.rest = t.with(ir.OpIMul, s.rest, int64(n))
	}
	return t.advance(s, i, 1, 32)
}

func (t *translator) total(s sum) *ir.Value {
	switch {
	case s.rest == nil:
		return t.uint32(uint32(s.constant))
	case s.constant == 0:
		return s.rest
	}
	return t.with(ir.OpIAdd, s.rest, s.constant)
}

// pointer returns what operand i points to.
func (t *translator) pointer(i int) (place, *typ) {
	v := t.arg(i)
	ty, p := t.pointee(v.typ), v.place
	switch {
	case p == nil && v.ssa != nil:
		p = memory{space: ir.SpaceGlobal, offset: sum{rest: v.ssa}}
	case p == nil:
		panic(fault.Unsupported.Errorf("a null or undefined pointer"))
	case v.nonUniform:
		p = withAccess(p, ir.NonUniform)
	}
	return p, ty
}

// withAccess qualifies the accesses to a place, where that has a meaning.
func withAccess(p place, access ir.Access) place {
	switch p := p.(type) {
	case memory:
		p.access |= access
		return p
	case descriptor:
		p.access |= access
		return p
	case texel:
		p.access |= access
		return p
	}
	return p
}

// withOperands applies the memory operands of a load or store, which start at i.
func (t *translator) withOperands(p place, i int) place {
	if i >= len(t.in.Operands) {
		return p
	}
	mask := spv.MemoryAccess(t.in.word(i))
	if mask&spv.MemoryAccessVolatile != 0 {
		p = withAccess(p, ir.Volatile)
	}
	if m, ok := p.(memory); ok && m.space != ir.SpaceShared && mask&(spv.MemoryAccessMakePointerAvailable|spv.MemoryAccessMakePointerVisible) != 0 {
		p = withAccess(p, ir.Coherent)
	}
	return p
}

func (t *translator) accessChain() value {
	p, ty := t.pointer(0)
	first := 1
	if t.in.Op == spv.OpPtrAccessChain {
		m, ok := p.(memory)
		if !ok || m.packed {
			panic(fault.Unsupported.Errorf("OpPtrAccessChain outside a buffer"))
		}
		p, first = m.advanced(t, t.subscript(1), uint64(t.arg(0).typ.arrayStride)), 2
	}
	for k := first; k < len(t.in.Operands); k++ {
		i := t.subscript(k)
		if !ty.hasParts() && ty.op != spv.OpTypeVector || ty.op == spv.OpTypeStruct && (i.ssa != nil || uint64(i.n) >= uint64(ty.length)) {
			panic(t.invalid("operand %d does not select a part of an %s", k, ty.op))
		}
		p, ty = p.part(t, ty, t.bounded(i, p, ty)), ty.part(int(i.n))
	}
	if m, ok := p.(memory); ok && m.space == ir.SpaceGlobal {
		return value{place: p, ssa: t.total(m.offset)}
	}
	return value{place: p}
}

// bounded marks an index into a private or shared array with that array's
// length, which hints at how often the loop around it runs. Buffers are left
// out, since shaders rely on their being checked.
func (t *translator) bounded(i subscript, p place, ty *typ) subscript {
	_, private := p.(local)
	m, _ := p.(memory)
	if t.loop != nil && i.ssa != nil && i.ssa.Type == ir.Word && ty.op == spv.OpTypeArray && (private || m.space == ir.SpaceShared) {
		i.ssa = t.alu(ir.OpSubscript, i.ssa, t.uint32(ty.length))
	}
	return i
}

func (t *translator) load(p place, ty *typ) value {
	if !ty.hasParts() {
		return t.as(p.read(t, ty), ty)
	}
	return t.assemble(ty, func(i int) value { return t.load(p.part(t, ty, subscript{n: int64(i)}), ty.part(i)) })
}

func (t *translator) store(p place, ty *typ, v value) {
	v = t.as(v, ty)
	if ty.hasParts() {
		t.spend(len(v.parts))
		for i, part := range v.parts {
			t.store(p.part(t, ty, subscript{n: int64(i)}), ty.part(i), part)
		}
	} else if w, ok := p.(writable); ok {
		w.write(t, ty, v)
	} else {
		panic(t.invalid("the pointer is read-only"))
	}
}

// variable returns the place that an OpVariable declares.
func (t *translator) variable() place {
	ty, q := t.pointee(t.resultType()), t.qualifiers(t.in.Result)
	var p place
	switch class := spv.StorageClass(t.in.word(0)); class {
	case spv.StorageClassFunction:
		p = t.newLocal(ty)
	case spv.StorageClassPrivate:
		p = local{storage: t.newStorage(ty, 1)}
	case spv.StorageClassOutput:
		var inRing bool
		if p, inRing = t.ringOutput(ty, q); !inRing {
			p = t.newOutput(ty, q)
		}
	case spv.StorageClassInput:
		if p, inRing := t.ringInput(ty, q); inRing {
			return p
		}
		return newInput(q)
	case spv.StorageClassTaskPayloadWorkgroupEXT:
		return t.payload(ty)
	case spv.StorageClassWorkgroup:
		return t.newShared(ty)
	case spv.StorageClassPushConstant:
		t.shader.Push = t.layout(ty, matrixLayout{})
		return memory{space: ir.SpacePush}
	case spv.StorageClassUniformConstant, spv.StorageClassUniform, spv.StorageClassStorageBuffer:
		return t.newDescriptor(class, ty, q)
	default:
		panic(fault.Unsupported.Errorf("storage class %s", class))
	}
	if len(t.in.Operands) > 1 {
		t.store(p, ty, t.arg(1))
	}
	return p
}
