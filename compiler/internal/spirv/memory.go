package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A memory is a place at a byte offset.
type memory struct {
	space  ir.Space
	res    *ir.Resource
	index  *ir.Value // into res
	offset sum
	access ir.Access
	// packed says that the types give no layout, as in most shared memory.
	packed bool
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

func (m memory) advanced(t *table, i subscript, stride uint64) memory {
	bits := uint8(32)
	if m.space == ir.SpaceGlobal {
		bits = 64
	}
	m.offset = t.advance(m.offset, i, stride, bits)
	return m
}

func (m memory) part(t *table, ty *typ, i subscript) place {
	switch {
	case ty.op == spv.OpTypeStruct && m.packed:
		m.offset.constant += int64(ty.members[i.n].packed)
		return m
	case ty.op == spv.OpTypeStruct:
		q := &ty.members[i.n].own
		m.offset.constant += int64(q.offset)
		m.matrix, m.access = matrixLayoutOf(q), m.access|q.access
		return m
	case ty.op == spv.OpTypeVector && m.spacing != 0:
		return m.advanced(t, i, uint64(m.spacing))
	case ty.op == spv.OpTypeVector || m.packed:
		return m.advanced(t, i, ty.elem.size)
	case ty.op == spv.OpTypeMatrix && m.matrix.rowMajor:
		m.spacing = m.matrix.stride
		return m.advanced(t, i, ty.elem.elem.size)
	case ty.op == spv.OpTypeMatrix:
		return m.advanced(t, i, uint64(m.matrix.stride))
	}
	return m.advanced(t, i, uint64(ty.arrayStride))
}

// emit emits an access, with data if it has any.
func (m memory) emit(t *table, op ir.Op, result ir.Type, imm uint64, data *ir.Value) *ir.Value {
	if op == ir.OpInvalid {
		panic(t.invalid("the pointer is read-only"))
	}
	attr := ir.Attr{Imm: imm, Res: m.res, Access: m.access}
	if flags := op.Info().Flags; flags&ir.Reads == 0 || flags&ir.Writes != 0 || m.access&ir.Volatile != 0 {
		attr.Access &^= ir.Reorder
	}
	if m.res == nil || m.index.IsConst() {
		attr.Access &^= ir.NonUniform
	}
	if c := m.offset.constant; c >= 0 && c < huge {
		attr.Base, m.offset.constant = uint32(c), 0
	}
	args := make([]*ir.Value, 0, 3)
	if m.res != nil {
		args = append(args, m.index)
	}
	args = append(args, t.total(m.offset))
	if data != nil {
		args = append(args, data)
	}
	return t.Emit(op, result, attr, args...)
}

func (m memory) read(t *table, ty *typ) value {
	switch {
	case !ty.isNumeric():
		panic(t.invalid("an %s is not in memory", ty.op))
	case ty.op == spv.OpTypeVector && m.spacing != 0:
		return value{ssa: t.vector(int(ty.length), func(c int) *ir.Value {
			return m.part(t, ty, subscript{n: int64(c)}).read(t, ty.elem).ssa
		})}
	}
	data := m.emit(t, spaceOps[m.space].load, inMemory(ty.ssa), 0, nil)
	if ty.ssa.Bits == 1 {
		data = t.isNonZero(data)
	}
	return value{ssa: data}
}

func (m memory) write(t *table, ty *typ, v value) {
	data := t.numeric(v)
	if ty.op == spv.OpTypeVector && m.spacing != 0 {
		for c, comp := range t.Split(data) {
			t.store(m.part(t, ty, subscript{n: int64(c)}), ty.elem, value{ssa: comp})
		}
		return
	}
	if data.Type.Bits == 1 {
		data = t.convert(ir.OpB2I, 32, data)
	}
	m.emit(t, spaceOps[m.space].store, ir.Void, 0, data)
}

func (t *table) arrayLength() *ir.Value {
	p, ty := t.pointer(0)
	m, ok := p.(memory)
	i := t.in.word(1)
	if !ok || m.res == nil || int(i) >= len(ty.members) || ty.members[i].arrayStride == 0 {
		panic(t.invalid("not an array in a buffer"))
	}
	size := t.Emit(ir.OpBufferSize, ir.Word, ir.Attr{Res: m.res, Access: m.access & ir.NonUniform}, m.index)
	start := int64(ty.members[i].own.offset)
	return t.with(ir.OpUDiv, t.with(ir.OpISub, t.with(ir.OpUMax, size, start), start), int64(ty.members[i].arrayStride))
}

func (m memory) withAccess(access ir.Access) place {
	m.access |= access
	return m
}
