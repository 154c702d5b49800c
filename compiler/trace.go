package compiler

import (
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A Step is the shader as a pass left it. It is valid only while it is visited.
type Step struct {
	// Pass is one of [Passes], or "spirv" for the front end and linking, which come first.
	Pass    string
	Changed bool

	result *opt.Result
}

// IR returns the intermediate representation as text.
func (s *Step) IR() string { return s.result.Shader.String() }

// Instructions returns the number of IR instructions.
func (s *Step) Instructions() int { return s.result.Shader.Size() }

// Pressure estimates the most registers that are live at once.
func (s *Step) Pressure() int { return s.result.Shader.Pressure() }

// Fired is [Program.Fired] up to and including this step.
func (s *Step) Fired() []Count { return fired(s.result) }

// Trace is [Compiler.Compile], and visits the shader after each run of a pass.
func (c *Compiler) Trace(s shader.Input, visit func(*Step)) (*Program, error) {
	code, err := c.translate(s)
	if err != nil {
		return nil, failure(err)
	}
	visit(&Step{"spirv", true, &opt.Result{Shader: code}})
	return c.finish(opt.Trace(code, c.config, func(p *opt.Pass, changed bool, r *opt.Result) {
		visit(&Step{p.Name, changed, r})
	}), nil)
}
