package compiler

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/options"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A frontEnd holds the options that take effect before the optimiser does.
type frontEnd struct {
	waveSize int
	links    bool
}

func (c *Compiler) frontEnd(s shader.Input) frontEnd {
	return frontEnd{c.config.Options.WaveSize(), c.config.Options[options.Link] == "on" && isLinked(s)}
}

// translate returns the IR that the optimiser starts from.
func (c *Compiler) translate(s shader.Input) (*ir.Shader, error) {
	f := c.frontEnd(s)
	if f.links {
		return c.linker.translate(s)
	}
	return translate(s, f.waveSize)
}

// translate returns the IR of a shader whose inputs and outputs stay where they
// were declared.
func translate(s shader.Input, waveSize int) (*ir.Shader, error) {
	if s.Pipeline == nil {
		return translateFor(s, waveSize, nil)
	}
	return translateFor(s, waveSize, mentioned(s.Pipeline.Next))
}

// translateFor is translate for a next stage that reads some slots, or all if
// consumed is nil.
func translateFor(s shader.Input, waveSize int, consumed func(slot uint32) bool) (*ir.Shader, error) {
	o := spirv.Options{WaveSize: waveSize}
	if p := s.Pipeline; p != nil {
		// Vertex input that is left to draw time is taken to be a loose shader's.
		o.HasPipeline = s.Module.Stage != "vs" || len(p.Attributes) > 0
		o.Targets, o.Consumed = targets(p.Targets), consumed
		o.FeedsRing = p.Next != nil && (p.Next.Stage == "tcs" || p.Next.Stage == "gs")
		for _, a := range p.Attributes {
			o.Attributes = append(o.Attributes, ir.Input{
				Location: a.Location, Format: ir.Format(a.Format), Binding: a.Binding, Offset: a.Offset, PerInstance: a.PerInstance,
			})
		}
	}
	return translateModule(&s.Module, o)
}

// translateModule completes the options with what the module says, and applies them.
func translateModule(m *shader.Module, o spirv.Options) (*ir.Shader, error) {
	stage, ok := ir.ParseStage(m.Stage)
	if !ok {
		return nil, fault.Unsupported.Errorf("stage %s", m.Stage)
	}
	o.Entry, o.Stage, o.Specialization = m.Entry, stage, m.Specialization
	return spirv.Translate(m.SPIRV, o)
}

func targets(attachments []shader.Target) (list []ir.Target) {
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

// mentioned returns which outputs the next stage may read, or nil for all of them.
// A next stage that is broken fails when it is compiled itself.
func mentioned(next *shader.Module) func(slot uint32) bool {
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
