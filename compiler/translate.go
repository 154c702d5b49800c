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
	hardware     spirv.Hardware
	links, lines bool
}

func (c *Compiler) frontEnd(s shader.Input) frontEnd {
	return frontEnd{c.linker.hardware.For(s.Pipeline), c.config.Options[options.Link] == "on" && isLinked(s), c.linker.lines}
}

// translate returns the IR that the optimiser starts from.
func (c *Compiler) translate(s shader.Input) (*ir.Shader, error) {
	f := c.frontEnd(s)
	if s.Module.IR != "" {
		return parseIR(s.Module.IR, f.hardware.WaveSize)
	}
	if f.links {
		return c.linker.translate(s)
	}
	return c.linker.unlinked(s, spirv.Mentioned(s.Pipeline))
}

// unlinked returns the IR of a shader whose inputs and outputs stay where they
// were declared. The next stage reads some slots, or all if consumed is nil.
func (l *linker) unlinked(s shader.Input, consumed func(slot uint32) bool) (*ir.Shader, error) {
	o, err := spirv.OptionsFor(s, l.hardware)
	if err != nil {
		return nil, err
	}
	o.Consumed, o.Lines = consumed, l.lines
	if o.First != nil {
		o.First.Lines = l.lines
	}
	return spirv.Translate(s.Module.SPIRV, o)
}

func parseIR(text string, waveSize int) (*ir.Shader, error) {
	s, err := ir.ParseFor(text, waveSize)
	if err == nil {
		err = s.ValidateStage()
	}
	if err != nil {
		return nil, fault.Invalid.Errorf("%v", err)
	}
	return s, nil
}
