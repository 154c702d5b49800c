package compiler

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// Source lets the external tests run a shader as the optimiser gets it.
func (c *Compiler) Source(s Shader) (*ir.Shader, error) { return c.translate(s) }
