package stage

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// ExportPrimitive exports each active lane's primitive.
func (s *Selector) ExportPrimitive(connectivity mir.Operand) {
	s.export(isa.ExpPrimitive, s.One(connectivity)).Flags |= mir.FlagDone
}

func (s *Selector) exportVertex() {
	if s.Interface.IsMerged() {
		s.sending(ir.SlotConnectivity)
		s.ExportPrimitive(mir.OrZero(s.outputs[ir.SlotConnectivity]))
		s.outputs[ir.SlotConnectivity] = mir.Operand{}
	}
	if rate := &s.outputs[ir.SlotShadingRate]; !rate.IsUndef() {
		*rate = s.encodeRate(*rate)
	}
	for location := range uint32(ir.NumLocations) {
		if _, used := s.written(4 * location); used {
			s.Locations = append(s.Locations, location)
		}
	}
	if _, used := s.written(ir.SlotPrimitiveID); used {
		s.Locations = append(s.Locations, ir.SlotPrimitiveID/4)
	}
	if s.Target.AttributeRing {
		s.storeParameters()
		s.exportPositions().Flags |= mir.FlagAfterStores
		return
	}
	s.exportPositions()
	for i, location := range s.Locations {
		s.sending(4 * location)
		s.export(isa.ExpParam0+i, s.outputs[4*location:][:4])
	}
}

// encodeRate moves the bits of a shading rate to where the hardware has them.
func (s *Selector) encodeRate(rate mir.Operand) mir.Operand {
	if s.Target.TransposedRates {
		return s.Binary(ir.OpIShl, rate, mir.Word(2))
	}
	const twoWide, twoHigh = 1 << 2, 1 << 4
	return s.Binary(ir.OpIAnd, mir.Word(twoWide|twoHigh), s.Binary(ir.OpIOr, rate, s.Binary(ir.OpIShl, rate, mir.Word(4))))
}

// exportPositions returns the last export.
func (s *Selector) exportPositions() (last *mir.Instr) {
	for slot := uint32(ir.SlotPosition); slot < ir.SlotDepth; slot += 4 {
		// The hardware waits for a position, even if the shader has none.
		if values, used := s.written(slot); used || slot == ir.SlotPosition {
			s.sending(slot)
			last = s.export(isa.ExpPos0+len(s.Positions), values)
			s.Positions = append(s.Positions, slot)
		}
	}
	last.Flags |= mir.FlagDone
	return last
}

// storeParameters fills the vertex's record in the attribute ring. It writes whole
// parameters, for whole groups of eight lanes, so that no line of the cache is
// written in part.
func (s *Selector) storeParameters() {
	if len(s.Locations) == 0 {
		return
	}
	const parameterBytes, group = 16, 8
	s.sending(4 * s.Locations[0])
	ring := s.Split(s.ScalarLoad(isa.SLoad[isa.BufferDescriptorBytes], s.Pointer(isa.ArgRings, 0), mir.Operand{}, 0))
	stride := &ring[isa.BufferStride.Word]
	*stride = s.Binary(ir.OpIOr, *stride, mir.Word(uint32(parameterBytes*len(s.Locations))<<isa.BufferStride.Offset))
	descriptor := s.Tuple(mir.SGPR, ring...)
	offset := s.Binary(ir.OpIShl, s.Field(s.Arg(isa.ArgRingOffset, 0)[0], isa.RingOffset), mir.Word(isa.RingOffsetShift))
	counts := s.Arg(isa.ArgWaveCounts, 0)[0]
	firstVertex := s.Binary(ir.OpIMul, s.Field(counts, isa.WaveNumber), mir.Word(uint32(s.WaveSize)))
	if s.Interface.IsMerged() {
		bitCount := isa.Pair{B32: isa.SBcnt1I32B32, B64: isa.SBcnt1I32B64}
		counts = s.SALU(bitCount.For(s.WaveSize), s.Exec())
	}
	rounded := s.Binary(ir.OpIAnd, s.Add(counts, group-1), mir.Word(^uint32(group-1)))
	width := s.SALU(isa.SPackLlB32B16, mir.Word(0), rounded)

	var parameters []mir.Operand
	for _, location := range s.Locations {
		s.sending(4 * location)
		parameters = append(parameters, s.Tuple(mir.VGPR, s.outputs[4*location:][:4]...))
	}
	s.sending(4 * s.Locations[0])
	vertices := s.Masks(isa.SMov, s.Exec())
	s.EnableFirst(width)
	index := s.LanesFrom(firstVertex)
	for i, data := range parameters {
		s.sending(4 * s.Locations[i])
		store := s.Emit(isa.BufferStoreDwordx4, nil, descriptor, index, offset, data)
		store.Imm, store.Flags = int32(parameterBytes*i), mir.FlagIdxen
	}
	s.sending(4 * s.Locations[0])
	s.SetExec(isa.SMov, vertices)
}
