package corpusfile

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/corpus/internal/source"
)

// MaxShaders is how many a corpus file may stand for, counting those that it skips.
const MaxShaders = 100_000

// A Shader is one entry point of one permutation of a source, or a file that needs no front end.
type Shader struct {
	File      string
	Suffix    string         // what its permutation adds to the file's name, such as +FOG+LIGHTS=4
	Recipe    *source.Recipe // nil if it needs no front end
	Constants []string       // NAME=VALUE or ID=VALUE
}

// Excludes reports whether a file, or all of a folder, is left out of the corpus.
func (f *File) Excludes(file string) bool { return f.exclude.cover(file) }

// Lists reports whether a file is in the corpus.
func (f *File) Lists(file string) bool {
	return !f.Excludes(file) && path.Ext(file) != ".toml" && slices.ContainsFunc(f.groups, func(g *group) bool { return g.lists(file) })
}

// Unmatched returns the patterns that match none of some files.
func (f *File) Unmatched(files []string) (patterns []string) {
	for _, g := range f.groups {
		for _, pattern := range g.files {
			if !slices.ContainsFunc(files, globs{pattern}.match) {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
}

// Expand returns the shaders of some files that it [File.Lists].
func (f *File) Expand(files []string) ([]Shader, error) {
	var shaders []Shader
	sources := map[*group][]string{}
	for _, file := range files {
		if !needsFrontEnd(file) {
			shaders = append(shaders, Shader{File: file})
			continue
		}
		for _, g := range f.groups {
			if g.lists(file) {
				sources[g] = append(sources[g], file)
			}
		}
	}
	err := f.checkSize(sources)
	if err != nil {
		return nil, err
	}

	type identity struct{ name, entry, stage string }
	type origin struct {
		group  *group
		shader Shader
	}
	seen := map[identity]origin{}
	for _, g := range f.groups {
		for _, s := range g.expand(sources[g]) {
			id := identity{s.File + s.Suffix, s.Recipe.Entry, s.Recipe.Stage}
			first, taken := seen[id]
			switch {
			case !taken:
				seen[id], shaders = origin{g, s}, append(shaders, s)
			case !reflect.DeepEqual(first.shader, s):
				return nil, fmt.Errorf("%s and %s build %s in different ways: exclude the file from one, or put a define that tells them apart in permute",
					first.group.label, g.label, id.name)
			}
		}
	}
	return shaders, nil
}

func (g *group) expand(files []string) (shaders []Shader) {
	if len(files) == 0 {
		return nil
	}
	permutations := g.permutations()
	for _, file := range files {
		for _, p := range permutations {
			shaders = append(shaders, g.shaders(file, p)...)
		}
	}
	return shaders
}

func (f *File) checkSize(sources map[*group][]string) error {
	var total, most float64
	var largest *group
	for _, g := range f.groups {
		if len(sources[g]) == 0 {
			continue
		}
		n := float64(len(sources[g])) * g.size()
		total += n
		if n > most {
			most, largest = n, g
		}
	}
	if total > MaxShaders {
		return fmt.Errorf("it stands for %.15g shaders before any is skipped, and the limit is %d; %s has %.15g: split it into tables with fewer axes",
			total, MaxShaders, largest.label, most)
	}
	return nil
}

func needsFrontEnd(file string) bool {
	return !slices.Contains([]string{".spv", ".foz", ".ir", ".spvasm", ".shader_test"}, strings.ToLower(path.Ext(file)))
}
