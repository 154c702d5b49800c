package layout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// How many of the statistics that got better, and worse, a headline names.
const (
	namedBetter = 3
	namedWorse  = 12
)

// headline is the whole report in a line: a judgement, and its grounds.
func headline(r *Report, quote func(string) string) (judgement, grounds string) {
	const void = " The statistics of wrong code mean nothing."
	c := r.Comparison
	wrong := miscompileSummary(c)
	switch sides := r.Sides(); {
	case len(sides[1].Verified.Miscompiles) > 0:
		return "Miscompiled: " + wrong, " " + verdict(c) + void
	case len(r.After.Counterexamples) > 0:
		return "Wrong rule: " + verdict(c), void
	case wrong != "" && len(r.Breaches) > 0:
		return "Gate failed: " + verdict(c), " Miscompiled: " + wrong + largestChanges(c, quote)
	case wrong != "":
		return "Was miscompiled: " + wrong, " " + verdict(c) + largestChanges(c, quote)
	}
	return outcome(r) + verdict(c), largestChanges(c, quote)
}

// outcome is the first words on a comparison whose code is not known to be wrong.
func outcome(r *Report) string {
	gains, losses := r.Largest()
	switch {
	case len(r.Breaches) > 0:
		return "Gate failed: "
	case len(r.Before.Counterexamples) > 0:
		return "Wrong rule before: "
	case len(r.Lost)+len(r.NewFailures) > 0:
		return "Shaders lost or failing: "
	case r.All.Shaders == 0:
		return ""
	case len(r.Waves) > 0:
		return "Wave size changed: "
	case r.All.Affected == 0:
		return "No change: "
	case len(gains) > 0 && len(losses) > 0:
		return "Mixed: "
	case len(gains) > 0:
		return "Better: "
	case len(losses) > 0:
		return "Worse: "
	}
	return "Same totals: "
}

// largestChanges has a sentence on the gains and one on the losses. That with the
// largest change comes first.
func largestChanges(c *compare.Comparison, quote func(string) string) string {
	sentence := func(start string, statistics []int, n int) string {
		if len(statistics) == 0 {
			return ""
		}
		change := func(i int) string { return known(c.Statistics[i].Name, quote) + " " + movement(&c.All.Totals[i]) }
		return start + some(mapped(statistics, change), n) + "."
	}
	gains, losses := c.Largest()
	good, bad := sentence(" Better in ", gains, namedBetter), sentence(" Worse in ", losses, namedWorse)
	if good != "" && bad != "" && c.All.Totals[gains[0]].All.Size() > c.All.Totals[losses[0]].All.Size() {
		return good + bad
	}
	return bad + good
}

// miscompileSummary says how many of the checked shaders are wrong on each side, and
// what the change has to do with it. It is empty if none is.
func miscompileSummary(c *compare.Comparison) string {
	sides := c.Sides()
	if len(sides[1].Verified.Miscompiles) > 0 {
		slices.Reverse(sides[:])
	}
	lead, other := &sides[0].Verified, &sides[1].Verified
	if len(lead.Miscompiles) == 0 {
		return ""
	}
	text := fmt.Sprintf("%d of %s %s", len(lead.Miscompiles), Count(lead.Checked(), "checked shader"), sides[0].Name)
	if other.Checked() == 0 {
		return fmt.Sprintf("%s; none was checked %s.", text, sides[1].Name)
	}
	text += fmt.Sprintf(", and %d of %d %s.", len(other.Miscompiles), other.Checked(), sides[1].Name)

	effects := c.Effects()
	var deeds []string
	for _, deed := range []struct {
		effect compare.Effect
		words  string
	}{{compare.Introduced, "introduces %d"}, {compare.Fixed, "fixes %d"}, {compare.Remains, "leaves %d wrong"}} {
		if effects[deed.effect] > 0 {
			deeds = append(deeds, fmt.Sprintf(deed.words, effects[deed.effect]))
		}
	}
	if len(deeds) > 0 {
		text += " The change " + strings.Join(deeds, ", and ") + "."
	}
	if effects[compare.UnknownEffect] > 0 {
		text += " " + Count(effects[compare.UnknownEffect], "shader") + " had no check on the other side."
	}
	return text
}
