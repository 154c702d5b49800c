package compiler

import (
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A Step is the shader as a pass left it. It is valid only while it is visited.
type Step struct {
	// Pass is one of [Passes], or "spirv" for the front end and linking, which come first.
	Pass string
	// Changed is false if the pass is known to have done nothing.
	Changed bool
	// BackEnd says that the shader is machine instructions by now.
	BackEnd bool
	Code    Code
}

// Code is a shader on its way through the compiler.
type Code interface {
	String() string
	// Size returns the number of instructions.
	Size() int
	// Pressure estimates the most registers that are live at once, or is zero.
	Pressure() int
}

// Trace is [Compiler.Compile], and visits the shader after each run of a pass.
func (c *Compiler) Trace(s shader.Input, visit func(*Step)) (*Program, error) {
	code, err := c.translate(s)
	if err != nil {
		return nil, failure(err)
	}
	visit(&Step{Pass: "spirv", Changed: true, Code: code})
	result := opt.Trace(code, c.config, func(p *opt.Pass, changed bool, r *opt.Result) {
		visit(&Step{Pass: p.Name, Changed: changed, Code: r.Shader})
	})
	return c.finish(result, nil, func(phase *rdna.Phase, p *mir.Program) {
		visit(&Step{Pass: phase.Name, Changed: true, BackEnd: true, Code: p})
	})
}
