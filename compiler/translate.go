package compiler

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
)

// translate returns the unoptimised IR of a shader in its pipeline.
func translate(s Shader, waveSize int) (*ir.Shader, error) {
	stage, ok := ir.ParseStage(s.Module.Stage)
	if !ok {
		return nil, fault.Unsupported.Errorf("stage %s", s.Module.Stage)
	}
	o := spirv.Options{Entry: s.Module.Entry, Stage: stage, WaveSize: waveSize, Specialization: s.Module.Specialization}
	if p := s.Pipeline; p != nil {
		o.HasPipeline, o.Targets, o.Consumed = true, targets(p.Targets), consumed(p.Next)
		for _, a := range p.Attributes {
			o.Attributes = append(o.Attributes, ir.Input{
				Location: a.Location, Format: ir.Format(a.Format), Binding: a.Binding, Offset: a.Offset, PerInstance: a.PerInstance,
			})
		}
	}
	return spirv.Translate(s.Module.SPIRV, o)
}

func targets(attachments []Target) (list []ir.Target) {
	const alpha = 8
	for location, t := range attachments {
		mask := uint8(t.WriteMask)
		if channels, known := ir.Format(t.Format).Channels(); known {
			mask &= 1<<channels.Count - 1
		}
		if t.Blend && mask != 0 {
			mask |= alpha
		}
		if t.Format != 0 {
			list = append(list, ir.Target{Location: uint32(location), Format: ir.Format(t.Format), Mask: mask})
		}
	}
	return list
}

// consumed returns which outputs the next stage reads, or nil for all of them.
// A next stage that is broken fails when it is compiled itself.
func consumed(next *Module) func(slot uint32) bool {
	if next == nil {
		return nil
	}
	stage, _ := ir.ParseStage(next.Stage)
	reads, err := spirv.InputSlots(next.SPIRV, next.Entry, stage)
	if err != nil {
		return nil
	}
	return reads
}
