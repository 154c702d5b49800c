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
	ty, p := t.Pointee(v.Type), v.Place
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
	p, ty := Pointer(t, 0)
	first, relaxed := 1, t.Arg(0).Relaxed
	if t.In.Op == spv.OpPtrAccessChain {
		m, ok := p.(Address)
		if !ok || m.Packed {
			panic(fault.Unsupported.Errorf("OpPtrAccessChain outside a buffer"))
		}
		p, first = m.Advanced(t, t.Subscript(1), uint64(t.Arg(0).Type.ArrayStride)), 2
	}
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
	if m, ok := p.(Address); ok && m.Space == ir.SpaceGlobal {
		return value.Value{Place: p, SSA: total(t, m.Offset), Relaxed: relaxed}
	}
	return value.Value{Place: p, Relaxed: relaxed}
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
