package config

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
)

// Recorded returns the configuration that a run was made with, whatever has
// become of its files since. It undoes [Config.Definition].
func Recorded(h *db.Header) (*Config, error) {
	var d struct {
		Options map[string]string
		Disable []string
		Rules   []struct{ Name, Text string }
		External
	}
	if err := json.Unmarshal([]byte(h.Definition), &d); err != nil {
		return nil, fmt.Errorf("its configuration cannot be read: %w", err)
	}
	c := &Config{Label: h.Config, Settings: compiler.Config{Options: d.Options, Disable: d.Disable}}
	for _, f := range d.Rules {
		c.Settings.Rules = append(c.Settings.Rules, compiler.RuleFile{Name: f.Name, Text: []byte(f.Text)})
	}
	switch {
	case d.Vulkan != nil || d.Command != nil:
		c.External = &d.External
	case strings.HasPrefix(h.Config, "git:"):
		c.Source = &Source{Repository: ".", Revision: h.Revision}
	}
	return c, nil
}
