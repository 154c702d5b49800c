package output

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A capture says where transform feedback puts a part of an output variable.
type capture struct {
	on                     bool // it, or something around it, has an offset
	buffer, stride, offset uint64
}

// with applies the decorations of a variable or a member.
func (c capture) with(q *value.Qualifiers) capture {
	if q.Has(spv.DecorationXfbBuffer) {
		c.buffer = uint64(q.XfbBuffer)
	}
	if q.Has(spv.DecorationXfbStride) {
		c.stride = uint64(q.XfbStride)
	}
	if q.Has(spv.DecorationOffset) && !c.on {
		c.on, c.offset = true, uint64(q.Offset)
	}
	return c
}

// at returns the capture of part i of a type. Each block of an array has a
// buffer to itself.
func (c capture) at(ty *value.Type, i int) capture {
	switch {
	case ty.Op == spv.OpTypeStruct:
		c.offset += ty.Members[i].Packed
		return c.with(&ty.Members[i].Own)
	case c.on:
		c.offset += uint64(i) * ty.Elem.Size
	default:
		blocks := uint64(1)
		for inner := ty.Elem; inner.IsArray(); inner = inner.Elem {
			blocks *= uint64(inner.Length)
		}
		c.buffer += uint64(i) * blocks
	}
	return c
}

func (w *Writer) isCaptured(o *leaf) bool { return w.Captures && o.capture.on }

// captureOutputs stores a vertex in the transform feedback buffers. Their
// descriptors start where the draw does, and end where there is no more room.
func (w *Writer) captureOutputs() {
	for _, o := range w.all {
		c := o.capture
		if !w.isCaptured(&o) || o.written() == 0 {
			continue
		}
		if c.buffer >= ring.MaxCaptureBuffers {
			panic(fault.Limit.Errorf("transform feedback buffer %d is past the last, %d", c.buffer, ring.MaxCaptureBuffers-1))
		}
		if size := o.typ.Align; o.typ.SSA.Bits < 32 || c.offset%size != 0 || c.stride%size != 0 || c.offset+o.typ.Size > c.stride {
			panic(fault.Invalid.Errorf("transform feedback cannot put an %s at offset %d of %d bytes", o.typ.Op, c.offset, c.stride))
		}
		vertex := w.Rings.At(ring.Capture+ring.ID(c.buffer), w.Sysval(ir.VertexSlot), uint32(c.stride))
		vertex.Advanced(w.Table, value.Subscript{N: int64(c.offset)}, 1).Emit(w.Table, ir.OpStoreBuffer, ir.Void, 0, w.Load(o.copy, o.typ).SSA)
	}
}
