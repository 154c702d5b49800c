package compare

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// An Effect is what a change does to a shader that is miscompiled on some side.
type Effect string

// The effects. One is unknown if the shader was not checked on the other side.
const (
	Introduced    Effect = "introduced"
	Fixed         Effect = "fixed"
	Remains       Effect = "remains"
	UnknownEffect Effect = "unknown"
)

// A Miscompile is wrong code on one side of a comparison.
type Miscompile struct {
	*db.Verdict
	Effect Effect
}

// Miscompiles returns those of the i'th of [Comparison.Sides].
func (c *Comparison) Miscompiles(i int) (all []Miscompile) {
	if len(c.verified[i].Miscompiles) == 0 {
		return nil
	}
	effects := map[db.Shader]Effect{}
	for _, other := range c.Sides()[1-i].Run.Verdicts {
		switch other.Status {
		case verdict.Miscompiled:
			effects[other.Shader] = Remains
		case verdict.Correct:
			effects[other.Shader] = [...]Effect{Fixed, Introduced}[i]
		}
	}
	for _, v := range c.verified[i].Miscompiles {
		all = append(all, Miscompile{v, cmp.Or(effects[v.Shader], UnknownEffect)})
	}
	return all
}

// Effects counts the shaders that are miscompiled on either side, each once.
func (c *Comparison) Effects() map[Effect]int {
	counts := map[Effect]int{}
	for _, m := range slices.Concat(c.Miscompiles(0), c.Miscompiles(1)) {
		counts[m.Effect]++
	}
	counts[Remains] /= 2
	return counts
}

// Checked counts the shaders whose results were compared with what they should be.
func (v *Verification) Checked() int { return v.Shaders - v.NotChecked }
