package corpus

import (
	"fmt"

	"github.com/shaderstat/shaderstat/corpus/internal/builtin"
	"github.com/shaderstat/shaderstat/internal/apps"
)

// addBuiltin adds the shaders that are embedded in the program.
func (c *collector) addBuiltin() error {
	modules, err := builtin.Modules()
	if err != nil {
		return fmt.Errorf("reading the built-in corpus: %w", err)
	}
	for i, m := range modules {
		b := newBlob("", m.SPIRV, func() ([]byte, error) { return m.SPIRV, nil })
		b.withLines = func() ([]byte, error) { return builtin.WithLines(i) }
		shaders, err := moduleShaders(m.App, m.Name, b, m.SPIRV)
		if err != nil {
			return fmt.Errorf("reading the built-in corpus: %s/%s: %w", m.App, m.Name, err)
		}
		c.add(apps.App{Name: m.App}, shaders...)
	}
	return nil
}
