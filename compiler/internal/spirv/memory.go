package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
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

// A matrixLayout comes from the member that holds a matrix, or an array of them.
type matrixLayout struct {
	stride   uint32
	rowMajor bool
}

func (q *qualifiers) matrixLayout() matrixLayout {
	return matrixLayout{q.matrixStride, q.has(spv.DecorationRowMajor)}
}

var spaceOps = [...]struct{ load, store, atomic ir.Op }{
	ir.SpacePush:    {load: ir.OpLoadPush},
	ir.SpaceUniform: {load: ir.OpLoadUniform},
	ir.SpaceBuffer:  {ir.OpLoadBuffer, ir.OpStoreBuffer, ir.OpAtomicBuffer},
	ir.SpaceShared:  {ir.OpLoadShared, ir.OpStoreShared, ir.OpAtomicShared},
	ir.SpaceGlobal:  {ir.OpLoadGlobal, ir.OpStoreGlobal, ir.OpAtomicGlobal},
}

func (m memory) advanced(t *translator, i subscript, stride uint64) memory {
	bits := uint8(32)
	if m.space == ir.SpaceGlobal {
		bits = 64
	}
	m.offset = t.advance(m.offset, i, stride, bits)
	return m
}

func (m memory) part(t *translator, ty *typ, i subscript) place {
	switch {
	case ty.op == spv.OpTypeStruct && m.packed:
		m.offset.constant += int64(ty.members[i.n].packed)
		return m
	case ty.op == spv.OpTypeStruct:
		q := &ty.members[i.n].own
		m.offset.constant += int64(q.offset)
		m.matrix, m.access = q.matrixLayout(), m.access|q.access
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
func (m memory) emit(t *translator, op ir.Op, result ir.Type, imm uint64, data *ir.Value) *ir.Value {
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
	if args = append(args, t.total(m.offset)); data != nil {
		args = append(args, data)
	}
	return t.b.Emit(op, result, attr, args...)
}

func (m memory) read(t *translator, ty *typ) value {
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

func (m memory) write(t *translator, ty *typ, v value) {
	data := t.numeric(v)
	if ty.op == spv.OpTypeVector && m.spacing != 0 {
		for c, comp := range t.split(data) {
			t.store(m.part(t, ty, subscript{n: int64(c)}), ty.elem, value{ssa: comp})
		}
		return
	}
	if data.Type.Bits == 1 {
		data = t.convert(ir.OpB2I, 32, data)
	}
	m.emit(t, spaceOps[m.space].store, ir.Void, 0, data)
}

// newShared allocates a variable in shared memory.
func (t *translator) newShared(ty *typ) memory {
	explicit, used := ty.has(spv.DecorationBlock), uint64(t.shader.SharedBytes)
	if len(t.in.Operands) > 1 {
		panic(fault.Unsupported.Errorf("a shared variable with an initial value"))
	}
	if !t.options.Stage.HasWorkgroups() {
		t.requireStage(ir.Compute)
	}
	if used > 0 && explicit != t.sharedBlocks {
		panic(t.invalid("only some shared variables are blocks"))
	}
	start, size := alignUp(used, max(ty.align, 4)), ty.size
	if size >= 16 {
		start = alignUp(used, 16) // so that wide accesses can be used
	}
	if t.sharedBlocks = explicit; explicit {
		layout := t.layout(ty, matrixLayout{})
		start, size = 0, uint64(layout.Size())
	}
	if start+size > MaxSharedBytes {
		panic(fault.Limit.Errorf("shared variables need more than %d bytes", MaxSharedBytes))
	}
	t.shader.SharedBytes = uint32(max(used, alignUp(start+size, 4)))
	return memory{space: ir.SpaceShared, offset: sum{constant: int64(start)}, packed: !explicit}
}

// layout describes a type that has an explicit layout.
func (t *translator) layout(ty *typ, matrix matrixLayout) ir.Layout {
	t.spend(8)
	switch {
	case ty.op == spv.OpTypeStruct:
		l := ir.Layout{Fields: make([]ir.Layout, len(ty.members))}
		for i, m := range ty.members {
			l.Fields[i] = t.layout(m.typ, m.own.matrixLayout())
			l.Fields[i].Offset = m.own.offset
		}
		return l
	case ty.isArray():
		return repeated(t.layout(ty.elem, matrix), ty.length, ty.arrayStride)
	case ty.op == spv.OpTypeMatrix:
		vector, n := t.layout(ty.elem, matrix), ty.length
		if matrix.rowMajor {
			vector.Count, n = n, vector.Count
		}
		return repeated(vector, n, matrix.stride)
	case ty.op == spv.OpTypeVector:
		return repeated(t.layout(ty.elem, matrix), ty.length, uint32(ty.elem.size))
	case ty.op == spv.OpTypeBool:
		return ir.Layout{Kind: ir.Uint, Bits: 32}
	}
	return ir.Layout{Kind: ty.kind, Bits: ty.ssa.Bits}
}

func repeated(l ir.Layout, count, stride uint32) ir.Layout {
	if l.Stride != 0 {
		l = ir.Layout{Fields: []ir.Layout{l}}
	}
	l.Count, l.Stride = count, stride
	return l
}

func (t *translator) arrayLength() *ir.Value {
	p, ty := t.pointer(0)
	m, ok := p.(memory)
	i := t.in.word(1)
	if !ok || m.res == nil || int(i) >= len(ty.members) || ty.members[i].arrayStride == 0 {
		panic(t.invalid("not an array in a buffer"))
	}
	size := t.b.Emit(ir.OpBufferSize, ir.Word, ir.Attr{Res: m.res, Access: m.access & ir.NonUniform}, m.index)
	start := int64(ty.members[i].own.offset)
	return t.with(ir.OpUDiv, t.with(ir.OpISub, t.with(ir.OpUMax, size, start), start), int64(ty.members[i].arrayStride))
}

// markReadOnly lets loads move freely in a shader that writes no memory of their
// kind. As in NIR, images are one kind, and all else that has an address another.
// The rings are apart from both.
func markReadOnly(s *ir.Shader) {
	isImage := func(v *ir.Value) bool { return v.Has(ir.Image) && v.Res.Dim != ir.DimBuffer }
	var loads []*ir.Value
	written := map[bool]bool{}
	for v := range s.Values() {
		switch {
		case v.Res == nil && v.Space() != ir.SpaceGlobal, v.Res != nil && v.Res.Set == ir.DriverSet:
		case v.Has(ir.Writes):
			written[isImage(v)] = true
		case v.Has(ir.Reads) && v.Access&ir.Volatile == 0:
			loads = append(loads, v)
		}
	}
	for _, v := range loads {
		if !written[isImage(v)] {
			v.Access |= ir.Reorder
		}
	}
}
