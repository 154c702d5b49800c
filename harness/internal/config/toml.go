package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shaderstat/shaderstat/harness/internal/command"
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

func readConfigFile(path string) (settings, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return settings{}, withoutPath(err)
	}
	t, err := decode[table](text, explainTableKey)
	if err != nil {
		return settings{}, err
	}
	return t.settings(filepath.Dir(path))
}

// settings takes paths to be relative to dir.
func (t *table) settings(dir string) (settings, error) {
	if t.Inputs != nil && t.Command == nil {
		return settings{}, errors.New("inputs is for a command: put it beside that key")
	}
	if t.Build != nil {
		if t.Vulkan = cmp.Or(t.Vulkan, new(Vulkan)); t.Vulkan.ICD != "" {
			return settings{}, errors.New("build makes the driver: leave out vulkan.icd")
		}
		if err := t.Build.locate(dir); err != nil {
			return settings{}, err
		}
	} else if t.Vulkan != nil {
		t.Vulkan.defaultToRADV()
	}
	if t.Vulkan != nil || t.Command != nil || t.Env != nil {
		e, err := t.external(dir)
		return settings{external: e, source: t.Build}, err
	}
	s := settings{options: map[string]string{}, disable: t.Disable}
	for _, name := range slices.Sorted(maps.Keys(t.Options)) {
		if slices.Contains(tableKeys, name) {
			return s, fmt.Errorf("%s is not an option: move it above the heading of the options", name)
		}
		if !slices.Contains(optionNames(), name) {
			return s, unknownOption(name)
		}
		var err error
		if s.options[name], err = scalar("option "+name, t.Options[name]); err != nil {
			return s, err
		}
	}
	for _, path := range t.Rules {
		s.rules = append(s.rules, within(dir, path))
	}
	return s, nil
}

func (t *table) external(dir string) (*External, error) {
	switch {
	case t.Vulkan == nil && t.Command == nil:
		return nil, errors.New("env is for a driver or a command: add [vulkan] or command")
	case t.Vulkan != nil && t.Command != nil, len(t.Options)+len(t.Disable)+len(t.Rules) > 0:
		return nil, errors.New("it takes only one of vulkan, command, and the embedded compiler's options, disable and rules")
	}
	e := &External{Vulkan: t.Vulkan, Env: map[string]string{}}
	if t.Command != nil {
		e.Command = &command.Command{Args: t.Command}
	}
	if t.Inputs != nil {
		e.Command.Cached, e.Command.Inputs = true, *t.Inputs
	}
	for _, name := range slices.Sorted(maps.Keys(t.Env)) {
		var err error
		if e.Env[name], err = scalar("variable "+name, t.Env[name]); err != nil {
			return nil, err
		}
	}
	return e, e.locate(dir)
}

func scalar(what string, value any) (string, error) {
	switch value.(type) {
	case string, int64, float64, bool:
		return fmt.Sprint(value), nil
	}
	return "", fmt.Errorf("%s takes one value: a string, a number or a boolean", what)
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
		return fmt.Sprintf("did you mean %q?", nearest(name, tableKeys))
	}
}

// decode reads TOML strictly. It takes the byte order marks and the UTF-16 that
// Windows programs write.
func decode[T table | experimentFile](text []byte, explain func(unknown toml.Key) string) (*T, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the file is empty")
	}
	v := new(T)
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(v)
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		e := &strict.Errors[0]
		return nil, at(e, fmt.Sprintf("unknown key %q; %s", strings.Join(e.Key(), "."), explain(e.Key())))
	}
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		message := strings.TrimPrefix(e.Error(), "toml: ")
		if strings.Contains(message, "[]string") {
			message = `disable, rules, command and inputs take a list of strings, such as ["a", "b"]`
		}
		return nil, at(e, message)
	}
	return v, err
}

func at(e *toml.DecodeError, message string) error {
	line, column := e.Position()
	return fmt.Errorf("line %d, column %d: %s", line, column, message)
}
