// Package stage selects instructions for a stage's inputs and exports.
package stage

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A Selector selects what enters and leaves the stage.
type Selector struct {
	*emit.Emitter
	// MustExport has a fragment shader export something, even if it has no output.
	MustExport bool
	outputs    [ir.NumSlots]mir.Operand
	stored     [ir.NumSlots / 4]ir.Place // of the last store to each location
}

// Sysval reads a system value.
func (s *Selector) Sysval(id ir.Sysval) []mir.Operand {
	switch id {
	case ir.VertexIndex, ir.InstanceIndex:
		return s.One(s.fetchIndex(id == ir.InstanceIndex, 0))
	case ir.FrontFacing:
		return s.One(s.VALU(isa.VCmpNeU32, mir.Word(0), s.SysvalArg(id)[0]))
	case ir.SampleID:
		return s.One(s.BitField(ir.OpUBfe, s.Arg(isa.ArgAncillary, 0)[0], mir.Word(8), mir.Word(4)))
	case ir.FragLayer:
		return s.One(s.BitField(ir.OpUBfe, s.Arg(isa.ArgAncillary, 0)[0], mir.Word(16), mir.Word(13)))
	case ir.ShadingRate:
		ancillary := s.Arg(isa.ArgAncillary, 0)[0]
		return s.One(s.VALU(isa.VAndOrB32, ancillary, mir.Word(1<<2), s.BitField(ir.OpUBfe, ancillary, mir.Word(4), mir.Word(1))))
	case ir.WaveVertices:
		return s.One(s.Field(s.Arg(isa.ArgWaveCounts, 0)[0], isa.WaveVertices))
	case ir.WaveInvocations:
		return s.One(s.Field(s.Arg(isa.ArgWaveCounts, 0)[0], isa.WavePrimitives))
	case ir.GroupInvocations:
		return s.One(s.Field(s.Arg(isa.ArgGroupCounts, 0)[0], isa.GroupPrimitives))
	case ir.SubgroupID:
		if s.Interface.IsMerged() {
			return s.One(s.Field(s.Arg(isa.ArgWaveCounts, 0)[0], isa.WaveNumber))
		}
		return s.One(s.BitField(ir.OpUBfe, s.Arg(isa.ArgWaveInfo, 0)[0], mir.Word(6), mir.Word(6)))
	case ir.SampleMaskIn, ir.FullyCovered:
		if s.HasArg(isa.ArgSysval, uint32(ir.SampleMaskIn+ir.FullyCovered-id)) {
			panic(fault.Unsupported.Errorf("both the sample mask and full coverage, for which the hardware has one register"))
		}
	case ir.LaneID:
		return s.One(s.LaneID())
	case ir.LocalIDX, ir.LocalIDY, ir.LocalIDZ:
		if s.Target.PackedLocalIDs {
			return s.One(s.unpackLocalID(uint32(id - ir.LocalIDX)))
		}
	}
	return s.SysvalArg(id)
}

func (s *Selector) unpackLocalID(axis uint32) mir.Operand {
	ids := s.Arg(isa.ArgLocalIDs, 0)[0]
	switch {
	case axis == 0 && int(s.Interface.Workgroup[0]) == s.Interface.Invocations():
		return ids
	case axis == 0:
		return s.Binary(ir.OpIAnd, mir.Word(1<<isa.LocalIDBits-1), ids)
	}
	return s.Field(ids, isa.Field{Offset: axis * isa.LocalIDBits, Width: isa.LocalIDBits})
}

// fetchIndex returns the index of the vertex or of the instance. The divisor is as
// in [ir.Input].
func (s *Selector) fetchIndex(perInstance bool, divisor uint32) mir.Operand {
	id, base := isa.ArgVertexID, ir.BaseVertex
	if perInstance {
		id, base = isa.ArgInstanceID, ir.BaseInstance
	}
	return s.Cached(emit.CacheKey{Kind: emit.CachedIndex, A: uint32(id), B: divisor}, func() mir.Operand {
		first := s.SysvalArg(base)[0]
		if divisor == shader.AllInstances {
			return s.Vector(first)
		}
		return s.VALU(isa.VAddNcU32, first, s.divide(s.Arg(id, 0)[0], max(divisor, 1)))
	})
}

// divide divides any unsigned word by a constant. The reciprocal has 33 bits, of
// which the top one is applied by adding.
func (s *Selector) divide(x mir.Operand, d uint32) mir.Operand {
	shift := uint32(bits.Len32(d - 1))
	switch d {
	case 1:
		return x
	case 1 << shift:
		return s.Binary(ir.OpUShr, x, mir.Word(shift))
	}
	reciprocal := (1<<shift-uint64(d))<<32/uint64(d) + 1
	high := s.Binary(ir.OpUMulHigh, x, mir.Word(uint32(reciprocal)))
	half := s.Binary(ir.OpUShr, s.Binary(ir.OpISub, x, high), mir.Word(1))
	return s.Binary(ir.OpUShr, s.Binary(ir.OpIAdd, half, high), mir.Word(shift-1))
}

// Input reads an attribute of a vertex or a fragment.
func (s *Selector) Input(v *ir.Value) []mir.Operand {
	switch {
	case s.Interface.Prolog:
		return s.Arg(isa.ArgAttribute, v.Base/4)[v.Base%4:][:v.Type.Comps]
	case s.Interface.FirstStage() == ir.Vertex:
		return s.fetchAttribute(v)
	}
	return s.One(s.interpolate(v))
}

// fetchAttribute loads the channels of a vertex attribute that v uses.
func (s *Selector) fetchAttribute(v *ir.Value) []mir.Operand {
	input := s.Interface.Input(v.Base / 4)
	format, known := input.Format.Channels()
	if !known {
		panic(fault.Unsupported.Errorf("vertex format %d", input.Format))
	}
	channelOf := func(comp int) int {
		comp += int(v.Base % 4)
		if format.BGR && comp < 3 {
			return 2 - comp
		}
		return comp
	}
	var wanted uint8
	for comp := range int(v.Type.Comps) {
		wanted |= v.UsedComponents() >> comp & 1 << channelOf(comp)
	}
	var channels []mir.Operand
	if !format.Packed {
		channels = make([]mir.Operand, min(bits.TrailingZeros8(wanted), 4))
	}
	for end := bits.Len8(wanted); len(channels) < end; {
		part := format
		part.BGR = false
		if !format.Packed {
			part.Count = end - len(channels)
		}
		if part.Count == 3 && !format.Packed && format.Bits < 32 {
			part.Count = 2 // the hardware has no such format
		}
		channels = append(channels, s.fetchChannels(input, part, uint32(len(channels)*format.Bits/8))...)
	}
	channels = append(channels, make([]mir.Operand, 4)...)
	words := s.Room(int(v.Type.Comps))
	for comp := range int(v.Type.Comps) {
		words = append(words, channels[channelOf(comp)])
	}
	return words
}

func (s *Selector) fetchChannels(input *ir.Input, format ir.Channels, skip uint32) []mir.Operand {
	number, known := s.Target.BufferFormatNumber(format)
	if !known {
		panic(fault.Unsupported.Errorf("vertex format %d", input.Format))
	}
	buffer := s.Cached(emit.CacheKey{Kind: emit.CachedDescriptor, B: input.Binding}, func() mir.Operand {
		return s.ScalarLoad(isa.SLoad[isa.BufferDescriptorBytes], s.Pointer(isa.ArgVertexBuffers, 0), mir.Operand{}, input.Binding*isa.BufferDescriptorBytes)
	})
	offset, excess := input.Offset+skip, mir.Word(0)
	if offset > s.Target.MaxBufferOffset {
		offset, excess = 0, s.Define(mir.OpCopy, mir.S1, mir.Word(offset))
	}
	result := s.Define(isa.TBufferLoadFormat[4*format.Count], mir.VGPR.Class(format.Count), buffer, s.fetchIndex(input.PerInstance, input.Divisor), excess, mir.Operand{})
	s.Last().Imm, s.Last().Format, s.Last().Flags = int32(offset), uint8(number), mir.FlagIdxen
	return s.Split(result)
}
