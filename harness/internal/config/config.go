// Package config reads configurations and experiments, as docs/configuration.md
// describes them.
package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
)

// A Config is a configuration that the compiler has accepted.
type Config struct {
	Label string // as the user wrote it
	// Settings is in a canonical form: it has no option at its default value,
	// and its passes are sorted. Rule files have been read.
	Settings compiler.Config
	Compiler *compiler.Compiler `json:"-"` // nil unless it is this build's
	// Counterexamples show some of the rules in Settings to be wrong.
	Counterexamples []db.Counterexample
	Notices         []string // about rules that could not be tested
	// External, if set, stands in place of Settings and Compiler.
	External *External
	// Source, if set, is yet to be built. That gives the Commit, and either the
	// Executable for the workers or the driver's manifest.
	Source             *Source
	Commit, Executable string
}

// settings is a configuration as written.
type settings struct {
	options  map[string]string
	disable  []string
	rules    []string // paths
	external *External
	source   *Source
}

// Parse reads "default", a list of KEY=VALUE, a driver, a revision, or the path of
// a TOML file.
func Parse(text string) (*Config, error) {
	s, err := parseSettings(text)
	var c *Config
	if err == nil {
		c, err = s.resolve(text)
	}
	if err != nil {
		return nil, fmt.Errorf("configuration %q: %w", text, err)
	}
	return c, nil
}

func parseSettings(text string) (s settings, err error) {
	switch {
	case text == "default":
	case strings.HasPrefix(text, "git:"):
		s, err = parseRevision(strings.TrimPrefix(text, "git:"))
	case text == "vulkan", strings.HasPrefix(text, "vulkan:"), strings.HasPrefix(text, "vulkan,"):
		s.external, err = parseDriver(text)
	case strings.EqualFold(filepath.Ext(text), ".toml"), isFile(text):
		s, err = readConfigFile(text)
	case strings.Contains(text, "="):
		s, err = parseList(text)
	case slices.Contains(experimentNames(), text):
		err = errors.New("that is an experiment, a pair of configurations: pass it to `compare --experiment`")
	default:
		err = errors.New("write default, a list such as wave=32,dot=any, git:REV, vulkan:ICD.json, or the path of a .toml file")
	}
	return s, err
}

func parseList(text string) (settings, error) {
	s := settings{options: map[string]string{}}
	for item := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(item, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		_, repeated := s.options[key]
		switch {
		case key == "" || value == "":
			return s, fmt.Errorf("%q is not KEY=VALUE; commas separate settings, and + separates passes, as in disable=A+B", item)
		case key == "disable":
			s.disable = append(s.disable, strings.Split(value, "+")...)
		case key == "rules":
			s.rules = append(s.rules, value)
		case repeated:
			return s, fmt.Errorf("option %s is set twice", key)
		case !slices.Contains(optionNames(), key):
			return s, unknownOption(key, "disable", "rules")
		default:
			s.options[key] = value
		}
	}
	return s, nil
}

// String returns the settings in the form that parseList reads.
func (s settings) String() string {
	if s.source != nil {
		return "git:" + s.source.Revision
	}
	if s.external != nil {
		return s.external.String()
	}
	var items []string
	for _, name := range slices.Sorted(maps.Keys(s.options)) {
		items = append(items, name+"="+s.options[name])
	}
	if len(s.disable) > 0 {
		items = append(items, "disable="+strings.Join(s.disable, "+"))
	}
	for _, path := range s.rules {
		items = append(items, "rules="+path)
	}
	if len(items) == 0 {
		return "default"
	}
	return strings.Join(items, ",")
}

func (s settings) resolve(label string) (*Config, error) {
	c := &Config{Label: label, External: s.external, Source: s.source}
	if c.External != nil {
		return c, nil
	}
	c.Settings.Options = maps.Clone(s.options)
	for _, o := range compiler.Options() {
		// Another revision may have another default.
		if s.options[o.Name] == o.Default && s.source == nil {
			delete(c.Settings.Options, o.Name)
		}
	}
	c.Settings.Disable = slices.Compact(slices.Sorted(slices.Values(s.disable)))
	for _, path := range s.rules {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("rule file %s: %w", path, withoutPath(err))
		}
		file := compiler.RuleFile{Name: path, Text: text}
		c.Settings.Rules = append(c.Settings.Rules, file)
		c.checkRules(file)
	}
	if s.source != nil {
		return c, nil // that revision's workers will check the settings
	}
	var err error
	c.Compiler, err = compiler.New(c.Settings)
	return c, err
}

// checkRules leaves it to the compiler to refuse a file that does not parse, since
// another revision may have other operations.
func (c *Config) checkRules(file compiler.RuleFile) {
	wrong, untried, err := file.Check()
	if err != nil {
		c.Notices = append(c.Notices, fmt.Sprintf("the rules were not tested, since this build cannot read them: %v", err))
	}
	for _, example := range wrong {
		c.Counterexamples = append(c.Counterexamples, db.Counterexample(example))
	}
	for _, place := range untried {
		c.Notices = append(c.Notices, place+": the rule was not tested, since no value was found that it applies to")
	}
}

// Definition returns the settings as JSON, with the text of the rule files, so
// that a run records all that it takes to repeat it.
func (c *Config) Definition() string {
	type rules struct {
		Name string `json:"name"`
		Text string `json:"text"`
	}
	d := struct {
		Options map[string]string `json:"options,omitempty"`
		Disable []string          `json:"disable,omitempty"`
		Rules   []rules           `json:"rules,omitempty"`
		*External
	}{External: c.External, Options: c.Settings.Options, Disable: c.Settings.Disable}
	for _, f := range c.Settings.Rules {
		d.Rules = append(d.Rules, rules{f.Name, string(f.Text)})
	}
	text, _ := json.Marshal(d) // strings always encode
	return string(text)
}

func optionNames() []string {
	var names []string
	for _, o := range compiler.Options() {
		names = append(names, o.Name)
	}
	return names
}

func unknownOption(name string, otherKeys ...string) error {
	return fmt.Errorf("unknown option %q; did you mean %q? `shaderstat options` lists them", name, nearest(name, append(optionNames(), otherKeys...)))
}

// nearest returns the known word that is the fewest edits away.
func nearest(word string, known []string) string {
	word = strings.ToLower(word)
	return slices.MinFunc(known, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// withoutPath is for an error whose message will name the file anyway.
func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
