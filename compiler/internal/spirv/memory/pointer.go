package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// Pointer returns what operand i points to.
func Pointer(t *value.Table, i int) (value.Place, *value.Type) {
	v := t.Arg(i)
	ty, p := pointee(t, v.Type), v.Place
	switch {
	case p == nil && v.SSA != nil:
		p = Address{Space: ir.SpaceGlobal, Offset: Sum{Rest: v.SSA}}
	case p == nil:
		panic(fault.Unsupported.Errorf("a null or undefined pointer"))
	case v.NonUniform:
		p = withAccess(p, ir.NonUniform)
	}
	return p, ty
}

// pointee returns what the current instruction takes a pointer to point to.
func pointee(t *value.Table, pointer *value.Type) *value.Type {
	if pointer.Op != spv.OpTypeUntypedPointerKHR {
		return t.Pointee(pointer)
	}
	switch t.In.Op {
	case spv.OpStore, spv.OpCooperativeMatrixStoreKHR:
		return t.Arg(1).Type
	case spv.OpAtomicStore:
		return t.Arg(3).Type
	case spv.OpCopyMemory:
		if target := t.Arg(0).Type; target.Op == spv.OpTypePointer {
			return t.Pointee(target)
		}
		return t.Pointee(t.Arg(1).Type)
	}
	if firstPointer(t) == 1 {
		return t.Type(t.In.ID(0))
	}
	return t.ResultType()
}

// firstPointer returns which operand of the current instruction is its first pointer.
// Those for untyped pointers have a type before it.
func firstPointer(t *value.Table) int {
	switch t.In.Op {
	case spv.OpUntypedAccessChainKHR, spv.OpUntypedInBoundsAccessChainKHR, spv.OpUntypedPtrAccessChainKHR,
		spv.OpUntypedArrayLengthKHR, spv.OpUntypedImageTexelPointerEXT:
		return 1
	}
	return 0
}

// Base returns what an instruction that derives something from a pointer starts from,
// and which operand follows that.
func Base(t *value.Table) (p value.Place, ty *value.Type, next int) {
	i := firstPointer(t)
	p, ty = Pointer(t, i)
	if i > 0 {
		ty = t.Type(t.In.ID(0))
	}
	return p, ty, i + 1
}

// A Qualifiable place is one whose accesses can have qualifiers.
type Qualifiable interface {
	// WithAccess returns the place with some more.
	WithAccess(access ir.Access) value.Place
}

// withAccess qualifies the accesses to a place, where that has a meaning.
func withAccess(p value.Place, access ir.Access) value.Place {
	if q, ok := p.(Qualifiable); ok {
		return q.WithAccess(access)
	}
	return p
}

// WithOperands applies the memory operands of a load or store, which start at i.
func WithOperands(t *value.Table, p value.Place, i int) value.Place {
	if i >= len(t.In.Operands) {
		return p
	}
	mask := spv.MemoryAccess(t.In.Word(i))
	if mask&spv.MemoryAccessVolatile != 0 {
		p = withAccess(p, ir.Volatile)
	}
	if m, ok := p.(Address); ok && m.Space != ir.SpaceShared && mask&(spv.MemoryAccessMakePointerAvailable|spv.MemoryAccessMakePointerVisible) != 0 {
		p = withAccess(p, ir.Coherent)
	}
	return p
}

// AccessChain translates an access chain of any kind.
func AccessChain(t *value.Table, inLoop bool) value.Value {
	p, ty, first := Base(t)
	base := t.Arg(first - 1)
	relaxed := base.Relaxed
	if t.In.Op == spv.OpPtrAccessChain || t.In.Op == spv.OpUntypedPtrAccessChainKHR {
		m := inMemory(t, p)
		p = m.Advanced(t, t.Subscript(first), m.stride(base.Type, ty))
		first++
	}
	p = promising(p, t.In.Op == spv.OpInBoundsAccessChain || t.In.Op == spv.OpUntypedInBoundsAccessChainKHR)
	for k := first; k < len(t.In.Operands); k++ {
		i := t.Subscript(k)
		if !ty.HasParts() && ty.Op != spv.OpTypeVector || ty.Op == spv.OpTypeStruct && (i.SSA != nil || uint64(i.N) >= uint64(ty.Length)) {
			panic(t.Invalid("operand %d does not select a part of an %s", k, ty.Op))
		}
		if inLoop {
			i = bounded(t, i, p, ty)
		}
		i = checked(t, i, p, ty)
		relaxed = relaxed || ty.IsRelaxed(int(i.N))
		p, ty = p.Part(t, ty, i), ty.Part(int(i.N))
	}
	v := pointerTo(t, promising(p, false))
	v.Relaxed = relaxed
	return v
}

// promising says of a place in global memory whether indices stay within it.
func promising(p value.Place, inBounds bool) value.Place {
	m, ok := p.(Address)
	if !ok || m.Space != ir.SpaceGlobal {
		return p
	}
	m.inBounds = inBounds
	return m
}

// RawAccessChain translates an OpRawAccessChainNV. A robust buffer bounds each component,
// which is enough for either of the instruction's kinds of robustness.
func RawAccessChain(t *value.Table) value.Value {
	p, _ := Pointer(t, 0)
	m := inMemory(t, p)
	unsigned := func(i int) value.Subscript {
		x := t.Int32(i)
		switch {
		case x.IsConst():
			return value.Subscript{N: int64(x.Imm)}
		case m.Space == ir.SpaceGlobal:
			x = t.Convert(ir.OpU2U, 64, x)
		}
		return value.Subscript{SSA: x}
	}
	m = m.Advanced(t, unsigned(2), uint64(t.Literal(1)))
	m = m.Advanced(t, unsigned(3), 1)
	return pointerTo(t, m.WithAccess(t.Qualifiers(t.In.Result).Access))
}

func pointerTo(t *value.Table, p value.Place) value.Value {
	if m, ok := p.(Address); ok && m.Space == ir.SpaceGlobal {
		return value.Value{Place: p, SSA: total(t, m.Offset)}
	}
	return value.Value{Place: p}
}

// inMemory returns the address that a place must be.
func inMemory(t *value.Table, p value.Place) Address {
	m, ok := p.(Address)
	if !ok {
		panic(fault.Unsupported.Errorf("%s of a pointer outside buffers and shared memory", t.In.Op))
	}
	return m
}

// stride returns the distance between the elements that a pointer to m steps through.
func (m Address) stride(pointer, element *value.Type) uint64 {
	if m.Packed {
		return element.Size
	}
	return uint64(pointer.ArrayStride)
}

// bounded marks an index into a private or shared array with that array's
// length, which hints at how often the loop around it runs. Buffers are left
// out, since shaders rely on their being checked.
func bounded(t *value.Table, i value.Subscript, p value.Place, ty *value.Type) value.Subscript {
	_, private := p.(Local)
	m, _ := p.(Address)
	if i.SSA != nil && i.SSA.Type == ir.Word && ty.Op == spv.OpTypeArray && (private || m.Space == ir.SpaceShared) {
		i.SSA = t.ALU(ir.OpSubscript, i.SSA, t.Word(ty.Length))
	}
	return i
}

// checked marks an index as undefined past the end of its own array, matrix or vector,
// even if it lands within the variable. A robust buffer is only bounded as a whole.
func checked(t *value.Table, i value.Subscript, p value.Place, ty *value.Type) value.Subscript {
	m, _ := p.(Address)
	if i.SSA != nil && ty.Op != spv.OpTypeRuntimeArray && (m.Res == nil || !m.Res.Robust) {
		i.SSA = t.InRange(i.SSA, i, ty.Length)
	}
	return i
}
