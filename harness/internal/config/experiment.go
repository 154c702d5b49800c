package config

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/shaderstat/shaderstat/internal/tomlfile"
)

//go:embed experiments/*.toml
var shipped embed.FS

// An Experiment is a named pair of configurations.
type Experiment struct {
	Name, Description string
	Before, After     *Config
}

type experimentFile struct {
	Description string `toml:"description"`
	Before      *table `toml:"before"`
	After       *table `toml:"after"`
}

var experimentKeys = []string{"description", "before", "after"}

// experimentNames lists the shipped experiments in alphabetical order.
func experimentNames() (names []string) {
	files, _ := shipped.ReadDir("experiments") // the embed directive guarantees it
	for _, f := range files {
		names = append(names, strings.TrimSuffix(f.Name(), ".toml"))
	}
	return names
}

// Experiments returns the shipped experiments.
func Experiments() ([]*Experiment, error) {
	var all []*Experiment
	for _, name := range experimentNames() {
		e, err := LoadExperiment(name)
		if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	return all, nil
}

// LoadExperiment reads a shipped experiment by its name, or a file by its path.
func LoadExperiment(ref string) (*Experiment, error) {
	var text []byte
	var err error
	switch {
	case slices.Contains(experimentNames(), ref):
		text, err = shipped.ReadFile("experiments/" + ref + ".toml")
	case strings.EqualFold(filepath.Ext(ref), ".toml"), isFile(ref):
		text, err = os.ReadFile(ref)
	default:
		return nil, fmt.Errorf("unknown experiment %q; did you mean %q? `shaderstat experiments` lists them", ref, tomlfile.Nearest(ref, experimentNames()))
	}
	var e *Experiment
	if err == nil {
		e, err = parseExperiment(ref, text)
	}
	if err != nil {
		return nil, fmt.Errorf("experiment %s: %w", ref, withoutPath(err))
	}
	return e, nil
}

func parseExperiment(path string, text []byte) (*Experiment, error) {
	f, err := tomlfile.Decode[experimentFile](text, explainExperimentKey)
	if err != nil {
		return nil, err
	}
	if f.Before == nil && f.After == nil {
		return nil, errors.New("it has neither a [before] nor an [after] table")
	}
	e := &Experiment{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Description: f.Description}
	e.Before, err = side(f.Before, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("before: %w", err)
	}
	e.After, err = side(f.After, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("after: %w", err)
	}
	return e, nil
}

// side is the default configuration if the table is absent.
func side(t *table, dir string) (*Config, error) {
	kind, err := cmp.Or(t, new(table)).kind(dir)
	if err != nil {
		return nil, err
	}
	c := &Config{Label: kind.String()}
	c.Kind, err = load(kind)
	return c, err
}

func explainExperimentKey(key toml.Key) string {
	switch name := key[0]; {
	case len(key) > 1 && (name == "before" || name == "after"):
		return explainTableKey(key[1:])
	case slices.Contains(tableKeys, name):
		return "put it under before or after"
	default:
		return fmt.Sprintf("did you mean %q?", tomlfile.Nearest(name, experimentKeys))
	}
}
