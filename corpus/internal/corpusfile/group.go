package corpusfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/corpus/internal/source"
)

// A group is some sources that are built alike: a [[shader]] table.
type group struct {
	label   string // for messages
	files   globs  // if there are none, the sources whose names say that they are shaders
	exclude globs
	recipe  source.Recipe
	entries []entry
	axes    []axis
	skip    []rule
}

// An entry is an entry point. Its stage is empty if nothing gives one.
type entry struct{ name, stage string }

func parseEntries(stage string, stages map[string]string) ([]entry, error) {
	switch {
	case stage != "" && len(stages) > 0:
		return nil, errors.New("entries gives each its stage: leave out the key stage")
	case stage != "":
		stages = map[string]string{"main": stage}
	}
	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(stages)) {
		e := entry{name, source.ParseStage(stages[name])}
		if !identifier.MatchString(name) {
			return nil, fmt.Errorf("entries: %q is not a function's name", name)
		}
		if e.stage == "" {
			return nil, fmt.Errorf("there is no stage %q: choose vs, tcs, tes, gs, fs, cs, task, mesh, rgen, rint, rahit, rchit, rmiss or rcall", stages[name])
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func (g *group) lists(file string) bool {
	return (g.files.match(file) || g.files == nil && source.IsShader(file)) && !g.exclude.cover(file)
}

// size returns how many shaders it makes of a source, counting those that are skipped.
// It is a float, which does not wrap around.
func (g *group) size() float64 {
	n := float64(max(len(g.entries), 1))
	for _, a := range g.axes {
		n *= float64(len(a.choices))
	}
	return n
}

// A permutation has what it takes from the axes of defines, and from those of constants.
type permutation struct{ defines, constants []define }

// permutations returns those that are not skipped.
func (g *group) permutations() []permutation {
	all := []permutation{{}}
	for _, a := range g.axes {
		var product []permutation
		for _, p := range all {
			for _, choice := range a.choices {
				product = append(product, p.with(choice, a.constant))
			}
		}
		all = product
	}
	return slices.DeleteFunc(all, func(p permutation) bool {
		taken := slices.Concat(p.defines, p.constants)
		return slices.ContainsFunc(g.skip, func(r rule) bool { return r.matches(taken) })
	})
}

func (p permutation) with(choice []define, constant bool) permutation {
	if constant {
		p.constants = slices.Concat(p.constants, choice)
	} else {
		p.defines = slices.Concat(p.defines, choice)
	}
	return p
}

// shaders returns those of one permutation of a source.
func (g *group) shaders(file string, p permutation) []Shader {
	s := Shader{File: file, Recipe: new(g.recipe)}
	for _, d := range p.defines {
		s.Recipe.Defines = d.addTo(s.Recipe.Defines)
		s.Suffix += "+" + string(d)
	}
	for _, d := range p.constants {
		s.Constants = append(s.Constants, string(d))
		s.Suffix += "+" + string(d)
	}
	entries := g.entries
	if entries == nil {
		entries = []entry{{"main", source.StageOf(file)}}
	}
	shaders := make([]Shader, len(entries))
	for i, e := range entries {
		shaders[i] = s
		shaders[i].Recipe = new(*s.Recipe)
		shaders[i].Recipe.Entry, shaders[i].Recipe.Stage = e.name, e.stage
	}
	return shaders
}
