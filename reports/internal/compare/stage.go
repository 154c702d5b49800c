package compare

import (
	"cmp"

	"github.com/shaderstat/shaderstat/db"
)

// alignStages returns after, with its stages named as before names them. They can
// differ for one executable in two cases. A log keeps the driver's words, which
// Zink takes from the driver below it. And where a name does not say the stage, a
// live driver tells it by other means, but a CSV does not.
func alignStages(before, after *db.Run) *db.Run {
	old, current := labelsOf(before), labelsOf(after)
	renamed := map[label]string{}
	for l, name := range current {
		stage, ok := old.stageCalled(name)
		_, unique := current.stageCalled(name)
		if ok && unique && !current.has(stage) {
			renamed[l] = stage
		}
	}
	if len(renamed) == 0 {
		return after
	}
	return transform(after, func(r *db.Result) bool {
		r.Shader.Stage = cmp.Or(renamed[labelOf(r)], r.Shader.Stage)
		return true
	})
}

// A label is what a result says of its stage.
type label struct{ stage, executable string }

func labelOf(r *db.Result) label { return label{r.Shader.Stage, r.Executable} }

// labels gives each label's stage as far as its words tell it.
type labels map[label]string

func labelsOf(r *db.Run) labels {
	all := labels{}
	for i := range r.Results {
		l := labelOf(&r.Results[i])
		if all[l] == "" && r.Results[i].Failure == nil {
			all[l] = db.StageOf(cmp.Or(l.executable, l.stage), 0)
		}
	}
	return all
}

// stageCalled returns the stage that has a name, if just one does.
func (all labels) stageCalled(name string) (stage string, ok bool) {
	for l, n := range all {
		if n != name {
			continue
		}
		if ok && l.stage != stage {
			return "", false
		}
		stage, ok = l.stage, true
	}
	return stage, ok
}

func (all labels) has(stage string) bool {
	for l := range all {
		if l.stage == stage {
			return true
		}
	}
	return false
}
