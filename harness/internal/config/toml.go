package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/harness/internal/command"
	"github.com/shaderstat/shaderstat/internal/tomlfile"
)

// A table is a configuration in TOML: a whole file, or a side of an experiment.
type table struct {
	Options map[string]any `toml:"options"` // TOML's strings, numbers and booleans
	Disable []string       `toml:"disable"`
	Rules   []string       `toml:"rules"`

	Vulkan  *Vulkan        `toml:"vulkan"`
	Command []string       `toml:"command"`
	Inputs  *[]string      `toml:"inputs"` // nil unless the key is there
	Env     map[string]any `toml:"env"`
	Build   *Source        `toml:"build"`
}

var tableKeys = []string{"options", "disable", "rules", "vulkan", "command", "inputs", "env", "build"}

func readConfigFile(path string) (Kind, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	t, err := tomlfile.Decode[table](text, explainTableKey)
	if err != nil {
		return nil, err
	}
	return t.kind(filepath.Dir(path))
}

// kind takes paths to be relative to dir.
func (t *table) kind(dir string) (Kind, error) {
	isDriver, isCommand := t.Vulkan != nil || t.Build != nil, t.Command != nil
	env, err := scalars("variable", t.Env)
	switch {
	case t.Inputs != nil && !isCommand:
		return nil, errors.New("inputs is for a command: put it beside that key")
	case !isDriver && !isCommand && t.Env == nil:
		return t.embedded(dir)
	case !isDriver && !isCommand:
		return nil, errors.New("env is for a driver or a command: add [vulkan] or command")
	case isDriver && isCommand, len(t.Options)+len(t.Disable)+len(t.Rules) > 0:
		return nil, errors.New("it takes only one of vulkan, command, and the embedded compiler's options, disable and rules")
	case err != nil:
		return nil, err
	case isDriver:
		return t.driver(dir, env)
	}
	c := Command{command.Command{Args: t.Command}, env}
	if t.Inputs != nil {
		c.Cached, c.Inputs = true, *t.Inputs
	}
	return c.located(dir)
}

func (t *table) embedded(dir string) (Kind, error) {
	for _, name := range slices.Sorted(maps.Keys(t.Options)) {
		if slices.Contains(tableKeys, name) {
			return nil, fmt.Errorf("%s is not an option: move it above the heading of the options", name)
		}
		if !slices.Contains(optionNames(), name) {
			return nil, unknownOption(name)
		}
	}
	options, err := scalars("option", t.Options)
	s := compiler.Config{Options: options, Disable: t.Disable}
	for _, path := range t.Rules {
		s.Rules = append(s.Rules, compiler.RuleFile{Name: within(dir, path)})
	}
	return Embedded{Settings: s}, err
}

func (t *table) driver(dir string, env map[string]string) (Kind, error) {
	d := Driver{*cmp.Or(t.Vulkan, new(Vulkan)), env}
	if t.Build == nil {
		d.defaultToRADV()
		return d.located(dir)
	}
	if d.ICD != "" {
		return nil, errors.New("build makes the driver: leave out vulkan.icd")
	}
	err := cmp.Or(t.Build.locate(dir), d.checkChip())
	return DriverRevision{d, *t.Build}, err
}

// scalars returns the values of a table as text.
func scalars(what string, values map[string]any) (map[string]string, error) {
	texts := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch value := values[name].(type) {
		case string, int64, float64, bool:
			texts[name] = fmt.Sprint(value)
		default:
			return nil, fmt.Errorf("%s %s takes one value: a string, a number or a boolean", what, name)
		}
	}
	return texts, nil
}

// explainTableKey advises on a key that a table does not have.
func explainTableKey(key toml.Key) string {
	switch name := key[0]; {
	case name == "build":
		return "the keys of build are repository, revision, command, inputs and icd"
	case name == "vulkan":
		return "the keys of vulkan are icd, chip and device; variables go under env"
	case name == "chip":
		return "put it in the table vulkan"
	case slices.Contains(optionNames(), name):
		return "it is an option, so put it in the table of options"
	case slices.Contains(experimentKeys, name):
		return "it belongs to an experiment, which `compare --experiment` takes"
	default:
		return fmt.Sprintf("did you mean %q?", tomlfile.Nearest(name, tableKeys))
	}
}
