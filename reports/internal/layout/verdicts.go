package layout

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// miscompileLimit is how many miscompiles of each side a comparison describes.
const miscompileLimit = 10

// Verdicts writes what executing the shaders of one run showed.
func Verdicts(w *bufio.Writer, r *db.Run) {
	const examples = 3
	Counterexamples(w, r)
	v := compare.Verified(r)
	for _, m := range v.Miscompiles {
		fmt.Fprintf(w, "%s\n\n", strings.Join(miscompile("under "+r.Config, r, m), "\n"))
	}
	fmt.Fprintf(w, "Verified %s under %s: %s\n", Count(v.Shaders, "shader"), Printable(r.Config), verdictCounts(&v))
	if r.Failed > 0 {
		fmt.Fprintf(w, "%s failed to compile: %s says why.\n", Count(r.Failed, "shader"), failuresCommand(r))
	}
	for _, reason := range v.Reasons {
		fmt.Fprintf(w, "\nNot checked: %s (%s)\n", Printable(reason.Text), Count(len(reason.Shaders), "shader"))
		for _, s := range reason.Shaders[:min(len(reason.Shaders), examples)] {
			fmt.Fprintf(w, "  %s\n", Printable(s.String()))
		}
		if more := len(reason.Shaders) - examples; more > 0 {
			fmt.Fprintf(w, "  and %d more\n", more)
		}
	}
}

func verdictCounts(v *compare.Verification) string {
	text := fmt.Sprintf("%d ok, %d miscompiled, %d not checked", v.Correct, len(v.Miscompiles), v.NotChecked)
	if v.Blocks > 0 {
		text += fmt.Sprintf("; block coverage %.1f%% (%d of %d)", float64(v.BlocksRun)/float64(v.Blocks)*100, v.BlocksRun, v.Blocks)
	}
	return text + "."
}

func miscompile(where string, r *db.Run, v *db.Verdict) []string {
	lines := []string{fmt.Sprintf("MISCOMPILED %s: %s", where, v.Shader)}
	field := func(label, text string) {
		if text != "" {
			lines = append(lines, fmt.Sprintf("  %-7s %s", label+":", text))
		}
	}
	field("reason", v.Reason)
	if v.Output != "" {
		field("output", fmt.Sprintf("%s, lane %d", v.Output, v.Lane))
	}
	field("want", v.Want)
	field("got", v.Got)
	field("from", v.Instruction)
	field("seed", fmt.Sprint(v.Seed))
	field("pass", v.Pass)
	field("rules", strings.Join(v.Rules, ", "))
	field("repeat", verifyCommand(r, v))
	return mapped(lines, Printable)
}

var effectWords = map[compare.Effect]string{
	compare.Introduced:    "introduces it: the shader was right before",
	compare.Fixed:         "fixes it: the shader is right after",
	compare.Remains:       "leaves it: the shader is wrong on both sides",
	compare.UnknownEffect: "unknown: the shader was not checked on the other side",
}

// miscompileOn describes a miscompile of one side of a comparison.
func miscompileOn(side compare.Side, m compare.Miscompile) []string {
	lines := miscompile(fmt.Sprintf("%s (%s)", side.Name, side.Run.Config), side.Run, m.Verdict)
	return slices.Insert(lines, 1, "  change: "+effectWords[m.Effect])
}

// miscompiles returns the lines that describe them, if any.
func miscompiles(c *compare.Comparison) (lines []string) {
	for i, side := range c.Sides() {
		all := c.Miscompiles(i)
		for _, m := range first(all, miscompileLimit) {
			lines = append(append(lines, miscompileOn(side, m)...), "")
		}
		if more := len(all) - miscompileLimit; more > 0 {
			lines = append(lines, fmt.Sprintf("And %d more miscompiled %s: %s lists them.", more, side.Name, failuresCommand(side.Run)), "")
		}
	}
	return lines
}

// writeMiscompiles writes what stands at the top of a report: wrong rules and wrong code.
func writeMiscompiles(w *bufio.Writer, c *compare.Comparison) {
	var lines []string
	for _, side := range c.Sides() {
		lines = append(lines, counterexamples(fmt.Sprintf("%s (%s)", side.Name, side.Run.Config), side.Run)...)
	}
	for _, line := range append(lines, miscompiles(c)...) {
		fmt.Fprintln(w, line)
	}
}

// Unverified is the notice of a report in which no shader was executed.
const Unverified = "Nothing was verified: no code was executed."

// verificationNotices applies quote to text that is not ours.
func verificationNotices(c *compare.Comparison, quote func(string) string) (lines []string) {
	const reasons = 3
	for _, side := range c.Sides() {
		v := &side.Verified
		if v.Shaders == 0 {
			continue
		}
		lines = append(lines, fmt.Sprintf("Verified %s %s: %s", Count(v.Shaders, "shader"), side.Name, verdictCounts(v)))
		for _, r := range v.Reasons[:min(len(v.Reasons), reasons)] {
			lines = append(lines, fmt.Sprintf("Not checked %s: %s (%s).", side.Name, quote(r.Text), Count(len(r.Shaders), "shader")))
		}
	}
	switch {
	case len(lines) == 0:
		return []string{Unverified}
	case len(c.After.Verdicts) == 0:
		return append(lines, "Nothing was verified after.")
	}
	return lines
}
