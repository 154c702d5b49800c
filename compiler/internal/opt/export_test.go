package opt

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// RunPasses runs the named passes once each, and reports whether any made progress.
func RunPasses(s *ir.Shader, config *Config, names ...string) (progress bool, err error) {
	c := newContext(s, config)
	for _, name := range names {
		p, err := FindPass(name)
		if err != nil {
			return false, err
		}
		if err := c.runStep(once(p)); err != nil {
			return false, err
		}
	}
	return len(c.result.Passes) > 0, nil
}

// SplitPhis runs phis_to_scalar with a width callback.
func SplitPhis(s *ir.Shader, width func(*ir.Value) int) bool {
	return splitPhis(newContext(s, nil), width)
}
