package compare

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
)

// Align returns two runs with the same names for their shaders, which are those
// of before where it has them.
func Align(before, after *db.Run) (_, _ *db.Run) {
	before, after = joinLaunches(before, after), joinLaunches(after, before)
	return before, alignApps(before, alignStages(before, after))
}

// alignApps returns after, with its apps named as before names them. Result files
// name apps by path, and the corpus may have been in another folder for each.
// An app that only one run has is paired with one whose name starts alike and
// that has some of the same shaders, the more of its path alike the better.
func alignApps(before, after *db.Run) *db.Run {
	if before.Origin == db.Compiled && after.Origin == db.Compiled {
		return after
	}
	old, renamed := appSet(before), appSet(after)
	for app := range old {
		if renamed[app] {
			delete(old, app)
			delete(renamed, app)
		}
	}
	if len(old) == 0 || len(renamed) == 0 {
		return after
	}

	names := map[string]string{}
	for _, m := range matches(before, after, old, renamed) {
		if old[m.before] && renamed[m.after] {
			names[m.after], old[m.before], renamed[m.after] = m.before, false, false
		}
	}
	aligned := transform(after, func(r *db.Result) bool {
		r.Shader.App = cmp.Or(names[r.Shader.App], r.Shader.App)
		return true
	})
	aligned.Verdicts = slices.Clone(after.Verdicts)
	for i := range aligned.Verdicts {
		s := &aligned.Verdicts[i].Shader
		s.App = cmp.Or(names[s.App], s.App)
	}
	return aligned
}

type match struct{ before, after string }

// matches returns the pairs of apps that may be one, the likeliest first.
func matches(before, after *db.Run, old, renamed map[string]bool) []match {
	owners := map[db.Shader][]string{}
	for _, r := range before.Results {
		if s := r.Shader; old[s.App] {
			s.App = stem(s.App)
			owners[s] = append(owners[s], r.Shader.App)
		}
	}
	shared := map[match]int{}
	for _, r := range after.Results {
		if s := r.Shader; renamed[s.App] {
			s.App = stem(s.App)
			for _, owner := range owners[s] {
				shared[match{owner, r.Shader.App}]++
			}
		}
	}
	return slices.SortedFunc(maps.Keys(shared), func(a, b match) int {
		if order := slices.Compare([]int{b.alike(), shared[b]}, []int{a.alike(), shared[a]}); order != 0 {
			return order
		}
		return slices.Compare([]string{a.before, a.after}, []string{b.before, b.after})
	})
}

// alike counts the characters that both names end with.
func (m match) alike() (n int) {
	for n < min(len(m.before), len(m.after)) && m.before[len(m.before)-1-n] == m.after[len(m.after)-1-n] {
		n++
	}
	return n
}

func stem(app string) string {
	name, _, _ := strings.Cut(path.Base(app), ".")
	return name
}

func appSet(r *db.Run) map[string]bool {
	apps := map[string]bool{}
	for i := range r.Results {
		if i == 0 || r.Results[i].Shader.App != r.Results[i-1].Shader.App {
			apps[r.Results[i].Shader.App] = true
		}
	}
	return apps
}

// transform returns a copy of a run, with the shaders that keep accepts. It may
// change their names.
func transform(r *db.Run, keep func(*db.Result) bool) *db.Run {
	c := *r
	c.Results, c.Failed = make([]db.Result, 0, len(r.Results)), 0
	for _, result := range r.Results {
		if keep(&result) {
			c.Results = append(c.Results, result)
			if result.Failure != nil {
				c.Failed++
			}
		}
	}
	c.Shaders = len(c.Results)
	return &c
}
