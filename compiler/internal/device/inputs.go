package device

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// ChannelOffset returns how many bytes into an attribute a channel lies, with
// channels numbered in memory order. A packed channel counts as one byte.
func ChannelOffset(c ir.Channels, channel int) uint32 {
	if c.Packed {
		return uint32(channel)
	}
	return uint32(channel * c.Bits / 8)
}

// Element returns which element of its buffer a lane's attribute comes from.
func (l *Launch) Element(in *ir.Input, lane int) uint32 {
	if !in.PerInstance {
		return l.Sysvals[ir.VertexIndex][lane][0]
	}
	first := l.Sysvals[ir.BaseInstance][lane][0]
	return first + (l.Sysvals[ir.InstanceIndex][lane][0]-first)/max(in.Divisor, 1)
}

// Vertex returns one channel of vertex data, converted to 32 bits. index is from
// [Launch.Element], and offset is the channel's own.
func (w *World) Vertex(binding, index, offset uint32, n ir.Numeric) uint32 {
	if bits, overridden := w.overrides[VertexPlace(binding, offset)]; overridden {
		return uint32(bits)
	}
	h := w.values.hash(forVertices, uint64(binding), uint64(index), uint64(offset), uint64(n))
	var x float64
	switch n {
	case ir.UNorm:
		x = unit(h)
	case ir.SNorm:
		x = min(max(w.values.float(h), -1), 1)
	case ir.UScaled, ir.SScaled:
		x = float64(w.values.scalar(h, ir.Uint, 32))
	default:
		return uint32(w.values.scalar(h, n.Kind(), 32))
	}
	return math.Float32bits(float32(x))
}

// An Attribute is one component of a fragment input across a primitive: its
// value at the first vertex, which is a flat input's, and how the other two
// differ from that.
type Attribute struct{ P0, P10, P20 uint32 }

// Attribute returns the fragment input at a slot.
func (w *World) Attribute(primitive uint8, slot uint32) Attribute {
	if bits, overridden := w.overrides[VaryingPlace(slot)]; overridden {
		return Attribute{P0: uint32(bits)}
	}
	h := w.values.hash(forAttributes, uint64(primitive), uint64(slot))
	if in := w.iface.Input(slot / 4); in != nil && (in.Kind == ir.Int || in.Kind == ir.Uint) {
		return Attribute{uint32(w.values.scalar(h, in.Kind, 32)), uint32(mix(h, 1)), uint32(mix(h, 2))}
	}
	at := func(vertex uint64) float32 { return float32(w.values.float(mix(h, vertex))) }
	return Attribute{math.Float32bits(at(0)), math.Float32bits(at(1) - at(0)), math.Float32bits(at(2) - at(0))}
}
