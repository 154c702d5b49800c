package compiler

import (
	"context"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/reduce"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// Reduce returns, as text, the smallest IR that it can make of a shader before ctx
// ends, and that keeps returns true for. It returns nothing if keeps is false of
// the whole shader's IR. It fails as [Compiler.Compile] does.
func (c *Compiler) Reduce(ctx context.Context, s shader.Input, keeps func(text string) bool) (string, error) {
	whole, err := c.translate(s)
	if err != nil {
		return "", failure(err)
	}
	// Most of the front end's IR only moves values through variables.
	for _, start := range []*ir.Shader{opt.ToSSA(whole.Clone()), whole} {
		if keeps(start.String()) {
			return reduce.Shader(ctx, start, func(s *ir.Shader) bool { return keeps(s.String()) }).String(), nil
		}
	}
	return "", nil
}
