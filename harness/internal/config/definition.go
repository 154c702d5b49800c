package config

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/command"
)

// A definition is a configuration of any kind, as a run records it.
type definition struct {
	Options map[string]string `json:"options,omitempty"`
	Disable []string          `json:"disable,omitempty"`
	Rules   []ruleText        `json:"rules,omitempty"`
	Vulkan  *Vulkan           `json:"vulkan,omitempty"`
	Command *command.Command  `json:"command,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

type ruleText struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

func (e Embedded) definition() definition {
	d := definition{Options: e.Settings.Options, Disable: e.Settings.Disable}
	for _, f := range e.Settings.Rules {
		d.Rules = append(d.Rules, ruleText{f.Name, string(f.Text)})
	}
	return d
}

func (d Driver) definition() definition  { return definition{Vulkan: &d.Vulkan, Env: d.Env} }
func (c Command) definition() definition { return definition{Command: &c.Command, Env: c.Env} }

// Definition returns the configuration as JSON, with the text of the rule files,
// so that a run records all that it takes to repeat it.
func (c *Config) Definition() string {
	text, _ := json.Marshal(c.Kind.definition()) // strings always encode
	return string(text)
}

// Recorded returns the configuration that a run was made with, whatever has
// become of its files since. One of uncommitted changes is that of the working tree.
func Recorded(h *db.Header) (*Config, error) {
	var d definition
	err := json.Unmarshal([]byte(h.Definition), &d)
	if err != nil {
		return nil, fmt.Errorf("its configuration cannot be read: %w", err)
	}
	e := Embedded{Settings: compiler.Config{Options: d.Options, Disable: d.Disable}}
	for _, f := range d.Rules {
		e.Settings.Rules = append(e.Settings.Rules, compiler.RuleFile{Name: f.Name, Text: []byte(f.Text)})
	}
	c := &Config{Label: h.Config}
	switch {
	case d.Vulkan != nil:
		c.Kind = Driver{*d.Vulkan, d.Env}
	case d.Command != nil:
		c.Kind = Command{*d.Command, d.Env}
	case !NamesRevision(h.Config):
		c.Kind = e
	case strings.HasSuffix(h.Revision, Dirty):
		c.Kind = Revision{e, WorkingTree}
	default:
		c.Kind = Revision{e, h.Revision}
	}
	return c, nil
}
