package compiler

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// Source lets the external tests run a shader as the optimiser gets it.
func (c *Compiler) Source(s shader.Input) (*ir.Shader, error) { return c.translate(s) }

// SharesIRWith reports whether one run of the optimiser gave both programs.
func (p *Program) SharesIRWith(other *Program) bool { return p.final == other.final }
