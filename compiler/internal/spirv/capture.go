package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A capture says where transform feedback puts a part of an output variable.
type capture struct {
	on                     bool // it, or something around it, has an offset
	buffer, stride, offset uint64
}

// with applies the decorations of a variable or a member.
func (c capture) with(q *qualifiers) capture {
	if q.has(spv.DecorationXfbBuffer) {
		c.buffer = uint64(q.xfbBuffer)
	}
	if q.has(spv.DecorationXfbStride) {
		c.stride = uint64(q.xfbStride)
	}
	if q.has(spv.DecorationOffset) && !c.on {
		c.on, c.offset = true, uint64(q.offset)
	}
	return c
}

// at returns the capture of part i of a type. Each block of an array has a
// buffer to itself.
func (c capture) at(ty *typ, i int) capture {
	switch {
	case ty.op == spv.OpTypeStruct:
		c.offset += ty.members[i].packed
		return c.with(&ty.members[i].own)
	case c.on:
		c.offset += uint64(i) * ty.elem.size
	default:
		blocks := uint64(1)
		for inner := ty.elem; inner.isArray(); inner = inner.elem {
			blocks *= uint64(inner.length)
		}
		c.buffer += uint64(i) * blocks
	}
	return c
}

func (w *outputs) isCaptured(o *output) bool { return w.captures && o.capture.on }

// captureOutputs stores a vertex in the transform feedback buffers. Their
// descriptors start where the draw does, and end where there is no more room.
func (w *outputs) captureOutputs() {
	for _, o := range w.all {
		c := o.capture
		if !w.isCaptured(&o) || o.written() == 0 {
			continue
		}
		if c.buffer >= maxCaptureBuffers {
			panic(fault.Limit.Errorf("transform feedback buffer %d is past the last, %d", c.buffer, maxCaptureBuffers-1))
		}
		if size := o.typ.align; o.typ.ssa.Bits < 32 || c.offset%size != 0 || c.stride%size != 0 || c.offset+o.typ.size > c.stride {
			panic(fault.Invalid.Errorf("transform feedback cannot put an %s at offset %d of %d bytes", o.typ.op, c.offset, c.stride))
		}
		vertex := w.rings.ringAt(ringCapture+ring(c.buffer), w.Sysval(ir.VertexSlot), uint32(c.stride))
		vertex.advanced(w.table, subscript{n: int64(c.offset)}, 1).emit(w.table, ir.OpStoreBuffer, ir.Void, 0, w.load(o.copy, o.typ).ssa)
	}
}
