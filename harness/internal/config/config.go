// Package config reads configurations and experiments, as docs/configuration.md
// describes them.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/internal/tomlfile"
)

// Parse reads and checks "default", a list of KEY=VALUE, a driver, a revision, or
// the path of a TOML file.
func Parse(text string) (*Config, error) {
	kind, err := parseKind(text)
	if err == nil {
		kind, err = load(kind)
	}
	if err != nil {
		return nil, fmt.Errorf("configuration %q: %w", text, err)
	}
	return &Config{Label: text, Kind: kind}, nil
}

func parseKind(text string) (Kind, error) {
	switch {
	case text == "default":
		return Embedded{}, nil
	case strings.HasPrefix(text, "git:"):
		return parseRevision(strings.TrimPrefix(text, "git:"))
	case namesWorktree(text):
		return parseRevision(WorkingTree + strings.TrimPrefix(text, worktree))
	case text == "vulkan", strings.HasPrefix(text, "vulkan:"), strings.HasPrefix(text, "vulkan,"):
		return parseDriver(text)
	case fileOnChip.MatchString(text) && !isFile(text):
		return parseFileOnChip(text)
	case strings.EqualFold(filepath.Ext(text), ".toml"), isFile(text):
		return readConfigFile(text)
	case strings.Contains(text, "="):
		return parseList(text)
	case slices.Contains(experimentNames(), text):
		return nil, errors.New("that is an experiment, a pair of configurations: pass it to `compare --experiment`")
	}
	return nil, errors.New("write default, a list such as wave=32,dot=any, git:REV, worktree, vulkan:ICD.json, or the path of a .toml file")
}

func optionNames() []string {
	var names []string
	for _, o := range compiler.Options() {
		names = append(names, o.Name)
	}
	return names
}

func unknownOption(name string, otherKeys ...string) error {
	return fmt.Errorf("unknown option %q; did you mean %q? `shaderstat options` lists them", name, tomlfile.Nearest(name, append(optionNames(), otherKeys...)))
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

// assignments returns NAME=VALUE for each entry, sorted.
func assignments(values map[string]string) (list []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		list = append(list, name+"="+values[name])
	}
	return list
}
