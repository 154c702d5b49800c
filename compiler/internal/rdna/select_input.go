package rdna

import (
	"math/bits"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A stageSelector selects what enters and leaves the stage.
type stageSelector struct {
	*emitter
	outputs [ir.NumSlots]operand
}

// sysval reads a system value.
func (s *stageSelector) sysval(id ir.Sysval) []operand {
	switch id {
	case ir.VertexIndex, ir.InstanceIndex:
		return s.one(s.fetchIndex(id == ir.InstanceIndex, 0))
	case ir.FrontFacing:
		return s.one(s.valu(isa.VCmpNeU32, word(0), s.sysvalArg(id)[0]))
	case ir.SampleID:
		return s.one(s.bitField(ir.OpUBfe, s.arg(isa.ArgAncillary, 0)[0], word(8), word(4)))
	case ir.FragLayer:
		return s.one(s.bitField(ir.OpUBfe, s.arg(isa.ArgAncillary, 0)[0], word(16), word(13)))
	case ir.ShadingRate:
		ancillary := s.arg(isa.ArgAncillary, 0)[0]
		return s.one(s.valu(isa.VAndOrB32, ancillary, word(1<<2), s.bitField(ir.OpUBfe, ancillary, word(4), word(1))))
	case ir.SubgroupID:
		return s.one(s.bitField(ir.OpUBfe, s.arg(isa.ArgWaveInfo, 0)[0], word(6), word(6)))
	case ir.LaneID:
		return s.one(s.laneID())
	}
	return s.sysvalArg(id)
}

// fetchIndex returns the index of the vertex or of the instance. The divisor is as
// in [ir.Input].
func (s *stageSelector) fetchIndex(perInstance bool, divisor uint32) operand {
	id, base := isa.ArgVertexID, ir.BaseVertex
	if perInstance {
		id, base = isa.ArgInstanceID, ir.BaseInstance
	}
	return s.cached(cacheKey{kind: cachedIndex, a: uint32(id), b: divisor}, func() operand {
		first := s.sysvalArg(base)[0]
		if divisor == shader.AllInstances {
			return s.vector(first)
		}
		return s.valu(isa.VAddNcU32, first, s.divide(s.arg(id, 0)[0], max(divisor, 1)))
	})
}

// divide divides any unsigned word by a constant. The reciprocal has 33 bits, of
// which the top one is applied by adding.
func (s *stageSelector) divide(x operand, d uint32) operand {
	shift := uint32(bits.Len32(d - 1))
	switch d {
	case 1:
		return x
	case 1 << shift:
		return s.binary(ir.OpUShr, x, word(shift))
	}
	reciprocal := (1<<shift-uint64(d))<<32/uint64(d) + 1
	high := s.binary(ir.OpUMulHigh, x, word(uint32(reciprocal)))
	half := s.binary(ir.OpUShr, s.binary(ir.OpISub, x, high), word(1))
	return s.binary(ir.OpUShr, s.binary(ir.OpIAdd, half, high), word(shift-1))
}

// input reads an attribute of a vertex or a fragment.
func (s *stageSelector) input(v *ir.Value) []operand {
	switch {
	case s.iface.Prolog:
		return s.arg(isa.ArgAttribute, v.Base/4)[v.Base%4:][:v.Type.Comps]
	case s.iface.Stage == ir.Vertex:
		return s.fetchAttribute(v)
	}
	var result operand
	if v.Op == ir.OpInterpolate {
		ij := s.words(v.Args[0])
		result = s.define(opInterp, v1, s.vector(ij[0]), s.vector(ij[1]))
		s.last().flags |= flagEarlyDefs
	} else {
		result = s.define(isa.VInterpMovF32, v1)
	}
	s.last().imm, s.last().channel = int32(slices.Index(s.Locations, v.Base/4)), uint8(v.Base%4)
	return s.one(result)
}

// fetchAttribute loads the channels of a vertex attribute that v uses.
func (s *stageSelector) fetchAttribute(v *ir.Value) []operand {
	input := s.iface.Input(v.Base / 4)
	format, known := input.Format.Channels()
	if !known {
		panic(fault.Unsupported.Errorf("vertex format %d", input.Format))
	}
	channelOf := func(comp int) int {
		if comp += int(v.Base % 4); format.BGR && comp < 3 {
			return 2 - comp
		}
		return comp
	}
	var wanted uint8
	for comp := range int(v.Type.Comps) {
		wanted |= v.UsedComponents() >> comp & 1 << channelOf(comp)
	}
	var channels []operand
	if !format.Packed {
		channels = make([]operand, min(bits.TrailingZeros8(wanted), 4))
	}
	for end := bits.Len8(wanted); len(channels) < end; {
		part := format
		if part.BGR = false; !format.Packed {
			part.Count = end - len(channels)
		}
		if part.Count == 3 && !format.Packed && format.Bits < 32 {
			part.Count = 2 // the hardware has no such format
		}
		channels = append(channels, s.fetchChannels(input, part, uint32(len(channels)*format.Bits/8))...)
	}
	channels = append(channels, make([]operand, 4)...)
	words := s.room(int(v.Type.Comps))
	for comp := range int(v.Type.Comps) {
		words = append(words, channels[channelOf(comp)])
	}
	return words
}

func (s *stageSelector) fetchChannels(input *ir.Input, format ir.Channels, skip uint32) []operand {
	number, known := isa.BufferFormatNumbers[format]
	if !known {
		panic(fault.Unsupported.Errorf("vertex format %d", input.Format))
	}
	buffer := s.cached(cacheKey{kind: cachedDescriptor, b: input.Binding}, func() operand {
		return s.scalarLoad(isa.SLoad[isa.BufferDescriptorBytes], s.pointer(isa.ArgVertexBuffers, 0), operand{}, input.Binding*isa.BufferDescriptorBytes)
	})
	offset, excess := input.Offset+skip, word(0)
	if offset > s.target.MaxBufferOffset {
		offset, excess = 0, s.define(opCopy, s1, word(offset))
	}
	result := s.define(isa.TBufferLoadFormat[4*format.Count], class{vgpr, uint8(format.Count)}, buffer, s.fetchIndex(input.PerInstance, input.Divisor), excess, operand{})
	s.last().imm, s.last().format, s.last().flags = int32(offset), uint8(number), flagIdxen
	return s.split(result)
}
