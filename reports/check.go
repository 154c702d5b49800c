package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/verdict"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// A CheckError is a check that the results did not pass. One that had nothing to
// measure does not pass.
type CheckError string

func (e CheckError) Error() string { return string(e) }

// CheckLimits fails if [Comparison.Judge] returned any lines.
func CheckLimits(breaches []string) error {
	if len(breaches) == 0 {
		return nil
	}
	return CheckError("the gate failed:\n  " + strings.Join(breaches, "\n  "))
}

// CheckMiscompiles fails if a miscompile or a wrong rule is known in any of some runs.
func CheckMiscompiles(runs ...*db.Run) error {
	if n := Miscompiles(runs...); n > 0 {
		return CheckError(Count(n, "shader") + " miscompiled")
	}
	for _, r := range runs {
		if len(r.Counterexamples) > 0 {
			return CheckError(wrongRule(r.Counterexamples[0]))
		}
	}
	return nil
}

func wrongRule(c db.Counterexample) string {
	return Printable(fmt.Sprintf("%s: the rule %s is wrong", c.Place, c.Rule))
}

// CheckVerified fails if no shader of a run could be checked.
func CheckVerified(r *db.Run) error {
	v := compare.Verified(r)
	if v.Shaders == v.NotChecked {
		return CheckError("no shader could be checked")
	}
	return nil
}

// CheckVerified fails if none of the shaders that changed could be checked in the
// run after, or if there was no shader to compare.
func (c *Comparison) CheckVerified() error {
	if c.c.All.Shaders == 0 {
		return CheckError("--verify: " + compare.NothingShared)
	}
	changed := slices.Concat(c.c.Affected, c.c.Gained)
	if c.noneChecked(changed) {
		return CheckError("--verify: " + uncheckedChanges(len(changed)))
	}
	return nil
}

// noneChecked reports whether there are shaders, and the run after has no
// verdict on any but that it was not checked.
func (c *Comparison) noneChecked(pairs []compare.Pair) bool {
	checked := map[db.Shader]bool{}
	for _, v := range c.c.After.Verdicts {
		checked[v.Shader] = v.Status != verdict.NotChecked
	}
	return len(pairs) > 0 && !slices.ContainsFunc(pairs, func(p compare.Pair) bool { return checked[p.Shader()] })
}

func uncheckedChanges(n int) string {
	return Count(n, "shader") + " changed, and none could be checked"
}

// CheckIdentical fails if a shader is affected, lost or gained, or if there was no
// shader to compare.
func (c *Comparison) CheckIdentical() error {
	changed := c.Changed()
	switch {
	case len(changed) > 0:
		names := make([]string, len(changed))
		for i, s := range changed {
			names[i] = Printable(s.String())
		}
		return CheckError("--expect-identical: " + Count(len(changed), "shader") + " changed:\n  " + strings.Join(names, "\n  "))
	case c.c.All.Shaders == 0:
		return CheckError("--expect-identical: " + compare.NothingShared)
	}
	return nil
}
