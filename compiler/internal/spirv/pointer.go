package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// pointer returns what operand i points to.
func (t *table) pointer(i int) (place, *typ) {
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

// A qualifiable place is one whose accesses can have qualifiers.
type qualifiable interface {
	// withAccess returns the place with some more.
	withAccess(access ir.Access) place
}

// withAccess qualifies the accesses to a place, where that has a meaning.
func withAccess(p place, access ir.Access) place {
	if q, ok := p.(qualifiable); ok {
		return q.withAccess(access)
	}
	return p
}

// withOperands applies the memory operands of a load or store, which start at i.
func (t *table) withOperands(p place, i int) place {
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

// accessChain translates an access chain of any kind.
func (t *table) accessChain(inLoop bool) value {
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
		if inLoop {
			i = t.bounded(i, p, ty)
		}
		p, ty = p.part(t, ty, i), ty.part(int(i.n))
	}
	if m, ok := p.(memory); ok && m.space == ir.SpaceGlobal {
		return value{place: p, ssa: t.total(m.offset)}
	}
	return value{place: p}
}

// bounded marks an index into a private or shared array with that array's
// length, which hints at how often the loop around it runs. Buffers are left
// out, since shaders rely on their being checked.
func (t *table) bounded(i subscript, p place, ty *typ) subscript {
	_, private := p.(local)
	m, _ := p.(memory)
	if i.ssa != nil && i.ssa.Type == ir.Word && ty.op == spv.OpTypeArray && (private || m.space == ir.SpaceShared) {
		i.ssa = t.alu(ir.OpSubscript, i.ssa, t.uint32(ty.length))
	}
	return i
}
