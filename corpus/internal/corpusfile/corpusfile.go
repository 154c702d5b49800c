// Package corpusfile reads shaderstat.toml, which says which sources of a tree are
// shaders and how they are built. docs/sources.md describes the format.
//
// Paths are from the file's folder, and are separated by slashes.
package corpusfile

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/shaderstat/shaderstat/corpus/internal/source"
	"github.com/shaderstat/shaderstat/internal/tomlfile"
)

// Name is that of the corpus file that is found in a folder.
const Name = "shaderstat.toml"

// A File is a corpus file that has been checked.
type File struct {
	App     string // empty unless it names one
	exclude globs
	groups  []*group
}

// settings are the keys that both the top of a file and its tables have.
type settings struct {
	FrontEnd    string   `toml:"front-end"`
	Language    string   `toml:"language"`
	Target      string   `toml:"target"`
	ShaderModel string   `toml:"shader-model"`
	Flags       []string `toml:"flags"`
	Include     []string `toml:"include"`
	Defines     []string `toml:"defines"`
	Exclude     []string `toml:"exclude"`
}

type document struct {
	settings
	App    string  `toml:"app"`
	Tables []table `toml:"shader"`
}

type table struct {
	settings
	Files     []string          `toml:"files"`
	Stage     string            `toml:"stage"`
	Entries   map[string]string `toml:"entries"`
	Permute   []string          `toml:"permute"`
	Constants []string          `toml:"constants"`
	Skip      []string          `toml:"skip"`
}

var (
	settingKeys = []string{"front-end", "language", "target", "shader-model", "flags", "include", "defines", "exclude"}
	tableKeys   = []string{"files", "stage", "entries", "permute", "constants", "skip"}
	// otherKeys are those of configurations and experiments, which are in TOML too.
	otherKeys = []string{"options", "disable", "rules", "vulkan", "command", "inputs", "env", "build", "before", "after"}
)

func explainKey(key toml.Key) string {
	name := key[len(key)-1]
	switch {
	case slices.Contains(otherKeys, key[0]):
		return "this is read as a corpus file, so give a configuration another name, and pass it to --config"
	case name == "app":
		return "move it above the first [[shader]]"
	case slices.Contains(tableKeys, name):
		return "put it in a [[shader]] table"
	}
	return fmt.Sprintf("did you mean %q?", tomlfile.Nearest(name, slices.Concat(settingKeys, tableKeys, []string{"app", "shader"})))
}

// Parse reads and checks a corpus file.
func Parse(text []byte) (*File, error) {
	d, err := tomlfile.Decode[document](text, explainKey)
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(d.App, `/\`) {
		return nil, fmt.Errorf("app: %q has a slash", d.App)
	}
	f := &File{App: d.App}
	f.exclude, err = parseGlobs("exclude", d.Exclude)
	if err != nil {
		return nil, err
	}
	common, err := d.recipe(source.Recipe{})
	if err != nil {
		return nil, err
	}
	if len(d.Tables) == 0 {
		f.groups = []*group{{label: "the top of the file", recipe: common}}
	}
	for i, t := range d.Tables {
		label := fmt.Sprintf("[[shader]] %d", i+1)
		if len(t.Files) > 0 {
			label += fmt.Sprintf(" (%s)", t.Files[0])
		}
		g, err := t.group(common)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", label, err)
		}
		g.label = label
		f.groups = append(f.groups, g)
	}
	return f, nil
}

// recipe applies the settings to those that they inherit.
func (s settings) recipe(r source.Recipe) (source.Recipe, error) {
	if s.FrontEnd != "" && s.FrontEnd != r.WithDefaults().FrontEnd {
		r.FrontEnd, r.Flags, r.ShaderModel = s.FrontEnd, nil, ""
	}
	r.Language = cmp.Or(s.Language, r.Language)
	r.Target = cmp.Or(s.Target, r.Target)
	r.ShaderModel = cmp.Or(s.ShaderModel, r.ShaderModel)
	r.Flags = slices.Concat(r.Flags, s.Flags)
	r.Include = slices.Concat(s.Include, r.Include)
	for _, folder := range s.Include {
		if folder == "" || path.IsAbs(folder) || strings.ContainsAny(folder, `\:`) {
			return r, fmt.Errorf("include: write %q as a path from this file's folder, with forward slashes", folder)
		}
	}
	for _, text := range s.Defines {
		d, err := parseDefine(text)
		if err != nil {
			return r, fmt.Errorf("defines: %w", err)
		}
		r.Defines = d.addTo(r.Defines)
	}
	return r, r.Check()
}

func (t table) group(common source.Recipe) (g *group, err error) {
	if len(t.Files) == 0 {
		return nil, errors.New(`give its sources, as in files = ["*.frag"]`)
	}
	g = new(group)
	var errs [6]error
	g.recipe, errs[0] = t.recipe(common)
	g.files, errs[1] = parseGlobs("files", t.Files)
	g.exclude, errs[2] = parseGlobs("exclude", t.Exclude)
	g.entries, errs[3] = parseEntries(t.Stage, t.Entries)
	g.axes, errs[4] = parseAxes(t.Permute, t.Constants)
	g.skip, errs[5] = parseRules(t.Skip, g.axes)
	return g, cmp.Or(errs[:]...)
}
