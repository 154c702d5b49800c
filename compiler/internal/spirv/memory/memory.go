// Package memory gives places to private variables, buffers, shared memory and
// descriptors, and translates pointers into them, atomics and barriers.
package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// An Address is a place at a byte offset.
type Address struct {
	// inBounds is set while an access chain promises to stay within its object. That
	// has less than 4 GiB, so an index gives an offset of 32 bits.
	inBounds bool

	Space  ir.Space
	Res    *ir.Resource
	Index  *ir.Value // into Res
	Offset Sum
	Access ir.Access
	// Packed says that the types give no layout, as in most shared memory.
	Packed bool
	matrix matrixLayout
	// spacing is the distance between components of a row-major matrix's column.
	spacing uint32
}

var spaceOps = [...]struct{ load, store, atomic ir.Op }{
	ir.SpacePush:    {load: ir.OpLoadPush},
	ir.SpaceUniform: {load: ir.OpLoadUniform},
	ir.SpaceBuffer:  {ir.OpLoadBuffer, ir.OpStoreBuffer, ir.OpAtomicBuffer},
	ir.SpaceShared:  {ir.OpLoadShared, ir.OpStoreShared, ir.OpAtomicShared},
	ir.SpaceGlobal:  {ir.OpLoadGlobal, ir.OpStoreGlobal, ir.OpAtomicGlobal},
}

// Advanced returns m + i * stride.
func (m Address) Advanced(t *value.Table, i value.Subscript, stride uint64) Address {
	bits := uint8(32)
	if m.Space == ir.SpaceGlobal {
		bits = 64
	}
	if m.inBounds && i.SSA != nil && i.SSA.Type.Bits <= 32 {
		offset := Advance(t, Sum{}, i, stride, 32).Rest
		i.SSA, stride = t.Convert(ir.OpU2U, bits, offset), 1
	}
	m.Offset = Advance(t, m.Offset, i, stride, bits)
	return m
}

// Part implements [value.Place].
func (m Address) Part(t *value.Table, ty *value.Type, i value.Subscript) value.Place {
	switch {
	case ty.Op == spv.OpTypeStruct && m.Packed:
		m.Offset.Constant += int64(ty.Members[i.N].Packed)
		return m
	case ty.Op == spv.OpTypeStruct:
		q := &ty.Members[i.N].Own
		m.Offset.Constant += int64(q.Offset)
		m.matrix, m.Access = matrixLayoutOf(q), m.Access|q.Access
		return m
	case ty.Op == spv.OpTypeVector && m.spacing != 0:
		return m.Advanced(t, i, uint64(m.spacing))
	case ty.Op == spv.OpTypeVector || m.Packed:
		return m.Advanced(t, i, ty.Elem.Size)
	case ty.Op == spv.OpTypeMatrix && m.matrix.rowMajor:
		m.spacing = m.matrix.stride
		return m.Advanced(t, i, ty.Elem.Elem.Size)
	case ty.Op == spv.OpTypeMatrix:
		return m.Advanced(t, i, uint64(m.matrix.stride))
	}
	return m.Advanced(t, i, uint64(ty.ArrayStride))
}

// Emit emits an access, with data if it has any.
func (m Address) Emit(t *value.Table, op ir.Op, result ir.Type, imm uint64, data *ir.Value) *ir.Value {
	if op == ir.OpInvalid {
		panic(t.Invalid("the pointer is read-only"))
	}
	attr := ir.Attr{Imm: imm, Res: m.Res, Access: m.Access}
	if flags := op.Info().Flags; flags&ir.Reads == 0 || flags&ir.Writes != 0 || m.Access&ir.Volatile != 0 {
		attr.Access &^= ir.Reorder
	}
	if m.Res == nil || m.Index.IsConst() {
		attr.Access &^= ir.NonUniform
	}
	if c := m.Offset.Constant; c >= 0 && c < value.Huge {
		attr.Base, m.Offset.Constant = uint32(c), 0
	}
	args := make([]*ir.Value, 0, 3)
	if m.Res != nil {
		args = append(args, m.Index)
	}
	args = append(args, total(t, m.Offset))
	if data != nil {
		args = append(args, data)
	}
	return t.Emit(op, result, attr, args...)
}

// Read implements [value.Place].
func (m Address) Read(t *value.Table, ty *value.Type) value.Value {
	switch {
	case !ty.IsNumeric():
		panic(t.Invalid("an %s is not in memory", ty.Op))
	case ty.Op == spv.OpTypeVector && m.spacing != 0:
		return value.Value{SSA: t.Vector(int(ty.Length), func(c int) *ir.Value {
			return m.Part(t, ty, value.Subscript{N: int64(c)}).Read(t, ty.Elem).SSA
		})}
	}
	data := m.Emit(t, spaceOps[m.Space].load, value.InMemory(ty.SSA), 0, nil)
	if ty.SSA.Bits == 1 {
		data = t.IsNonZero(data)
	}
	return value.Value{SSA: data}
}

// Write implements [value.Writable].
func (m Address) Write(t *value.Table, ty *value.Type, v value.Value) {
	data := t.Numeric(v)
	if ty.Op == spv.OpTypeVector && m.spacing != 0 {
		for c, comp := range t.Split(data) {
			t.Store(m.Part(t, ty, value.Subscript{N: int64(c)}), ty.Elem, value.Value{SSA: comp})
		}
		return
	}
	if data.Type.Bits == 1 {
		data = t.Convert(ir.OpB2I, 32, data)
	}
	m.Emit(t, spaceOps[m.Space].store, ir.Void, 0, data)
}

// ArrayLength translates an OpArrayLength, or its untyped form.
func ArrayLength(t *value.Table) *ir.Value {
	p, ty, next := Base(t)
	m, ok := p.(Address)
	i := t.In.Word(next)
	if !ok || m.Res == nil || int(i) >= len(ty.Members) || ty.Members[i].ArrayStride == 0 {
		panic(t.Invalid("not an array in a buffer"))
	}
	m.Res.Measured = true
	size := t.Emit(ir.OpBufferSize, ir.Word, ir.Attr{Res: m.Res, Access: m.Access & ir.NonUniform}, m.Index)
	start := int64(ty.Members[i].Own.Offset)
	return t.WithInt(ir.OpUDiv, t.WithInt(ir.OpISub, t.WithInt(ir.OpUMax, size, start), start), int64(ty.Members[i].ArrayStride))
}

// WithAccess implements [Qualifiable].
func (m Address) WithAccess(access ir.Access) value.Place {
	m.Access |= access
	return m
}
