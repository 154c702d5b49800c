package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// RunPasses runs the named passes once each, and reports whether any made progress.
func RunPasses(s *ir.Shader, config *Config, names ...string) (progress bool, err error) {
	c := newRunner(s, config)
	for _, name := range names {
		p := Passes()[slices.IndexFunc(Passes(), func(p *Pass) bool { return p.Name == name })]
		if err := c.runStep(once(p)); err != nil {
			return false, err
		}
	}
	return len(c.result.Passes) > 0, nil
}

// SplitPhis runs phis_to_scalar with a width callback.
func SplitPhis(s *ir.Shader, width func(*ir.Value) int) bool {
	return splitPhis(&context{Shader: s}, width)
}
