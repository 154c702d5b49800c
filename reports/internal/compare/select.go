package compare

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
)

// A Selection narrows runs before they are compared. The zero Selection keeps
// everything. A statistic may be named as any format spells it.
type Selection struct {
	Apps, Statistics []string
	Stage            string
	// These set the direction of statistics.
	MoreIsBetter, LessIsBetter []string
}

// Narrows reports whether the selection may leave out a shader or a statistic.
func (s *Selection) Narrows() bool {
	return len(s.Apps) > 0 || len(s.Statistics) > 0 || s.Stage != ""
}

// Apply returns narrowed copies of runs. It fails on a name that none has.
func (s *Selection) Apply(runs ...*db.Run) ([]*db.Run, error) {
	runs = slices.Clone(runs)
	for i := 1; i < len(runs); i++ {
		runs[0], runs[i] = Align(runs[0], runs[i])
	}
	if err := CheckNames(runs, slices.Concat(s.Statistics, s.MoreIsBetter, s.LessIsBetter)); err != nil {
		return nil, err
	}
	if err := s.checkApps(runs); err != nil {
		return nil, err
	}
	stages, err := s.stages(runs)
	if err != nil {
		return nil, err
	}
	narrowed := make([]*db.Run, len(runs))
	for i, r := range runs {
		c := *r
		if len(s.Apps) > 0 || s.Stage != "" {
			c = *transform(r, func(result *db.Result) bool {
				shader := result.Shader
				return (len(s.Apps) == 0 || slices.ContainsFunc(s.Apps, isApp(shader.App))) && (s.Stage == "" || stages[shader.Stage])
			})
		}
		c.Statistics = slices.Clone(r.Statistics)
		for j := range c.Statistics {
			switch st := &c.Statistics[j]; {
			case slices.ContainsFunc(s.MoreIsBetter, IsCalled(st)):
				st.Better = db.More
			case slices.ContainsFunc(s.LessIsBetter, IsCalled(st)):
				st.Better = db.Less
			}
		}
		if len(s.Statistics) > 0 {
			c.Rearrange(slices.DeleteFunc(slices.Clone(c.Statistics), s.leavesOut))
		}
		narrowed[i] = &c
	}
	return narrowed, nil
}

func (s *Selection) leavesOut(st db.Statistic) bool {
	return !slices.ContainsFunc(s.Statistics, IsCalled(&st)) && st.Name != SourceHash && st.Name != InputHash
}

// isApp accepts an app's name with or without its folders.
func isApp(app string) func(name string) bool {
	return func(name string) bool { return name == app || name == path.Base(app) }
}

func (s *Selection) checkApps(runs []*db.Run) error {
	if len(s.Apps) == 0 {
		return nil
	}
	known := distinct(runs, func(shader db.Shader) string { return shader.App })
	for _, name := range s.Apps {
		if !slices.ContainsFunc(known, func(app string) bool { return isApp(app)(name) }) {
			return unknown("app", name, known)
		}
	}
	return nil
}

// stages returns those of the runs that the selection's stage stands for. It may
// be in any driver's words, and without a dispatch width it means all of them.
func (s *Selection) stages(runs []*db.Run) (map[string]bool, error) {
	if s.Stage == "" {
		return nil, nil
	}
	known := distinct(runs, func(shader db.Shader) string { return shader.Stage })
	wanted := db.StageOf(s.Stage, 0)
	chosen := map[string]bool{}
	for _, name := range known {
		if stage := db.StageOf(name, 0); stage == wanted || db.AnyWidth(stage) == wanted {
			chosen[name] = true
		}
	}
	if len(chosen) == 0 {
		return nil, unknown("stage", s.Stage, known)
	}
	return chosen, nil
}

// distinct returns, sorted, the values that a part of a shader's name has in some runs.
func distinct(runs []*db.Run, part func(db.Shader) string) []string {
	seen := map[string]bool{}
	for _, r := range runs {
		for i := range r.Results {
			seen[part(r.Results[i].Shader)] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// spellings are shader-db's names for our statistics, beyond their case.
var spellings = map[string]string{"inst": "Instrs", "cycles": "Latency"}

// IsCalled returns a test of whether a user means a statistic by a name.
func IsCalled(s *db.Statistic) func(name string) bool {
	return func(name string) bool {
		return strings.EqualFold(name, s.Name) || strings.EqualFold(name, s.Heading) || spellings[name] == s.Name ||
			db.Identity(name) == db.Identity(s.Name)
	}
}

// CheckNames fails if no run has a statistic of one of the names.
func CheckNames(runs []*db.Run, names []string) error {
	var all []db.Statistic
	var known []string
	for _, r := range runs {
		for _, s := range r.Statistics {
			if !slices.Contains(known, s.Name) {
				all, known = append(all, s), append(known, s.Name)
			}
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(s db.Statistic) bool { return IsCalled(&s)(name) }) {
			return unknown("statistic", name, known)
		}
	}
	return nil
}

func unknown(what, name string, known []string) error {
	const limit = 40
	if len(known) > limit {
		known = append(known[:limit:limit], fmt.Sprintf("and %d more", len(known)-limit))
	}
	return fmt.Errorf("there is no %s %q; there are: %s", what, name, strings.Join(known, ", "))
}
