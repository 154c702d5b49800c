package layout

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// Failures writes each cause of failure with its shaders, the commonest first.
func Failures(w *bufio.Writer, r *db.Run) {
	groups := map[string][]*db.Result{}
	for i := range r.Results {
		if result := &r.Results[i]; result.Failure != nil {
			groups[cause(result.Failure)] = append(groups[cause(result.Failure)], result)
		}
	}
	causes := slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(groups[b]), len(groups[a])), cmp.Compare(a, b))
	})

	name := fmt.Sprintf("Run %d (%s)", r.ID, r.Config)
	if r.File {
		name = r.Name
	}
	fmt.Fprintf(w, "%s: %d of %s failed.\n", Printable(name), r.Failed, Count(r.Shaders, "shader"))
	if r.Finished.IsZero() {
		fmt.Fprintln(w, "The run is UNFINISHED: it has only some of its shaders.")
	}
	if len(r.Counterexamples) > 0 {
		fmt.Fprintf(w, "\n%s", strings.Join(counterexamples("under "+r.Config, r), "\n"))
	}
	for _, v := range compare.Verified(r).Miscompiles {
		fmt.Fprintf(w, "\n%s\n", strings.Join(miscompile("under "+r.Config, r, v), "\n"))
	}
	for _, c := range causes {
		fmt.Fprintf(w, "\n%s (%s)\n", Printable(c), Count(len(groups[c]), "shader"))
		for _, result := range groups[c] {
			fmt.Fprintf(w, "  %s\n", Printable(result.Shader.String()))
		}
		traces(w, groups[c])
	}
	if len(r.Warnings) > 0 {
		fmt.Fprintf(w, "\nInput that could not be read (%s)\n", Count(len(r.Warnings), "warning"))
		for _, message := range r.Warnings {
			fmt.Fprintf(w, "  %s\n", Printable(message))
		}
	}
}

// traces writes each distinct trace, under the first shader that has it.
func traces(w *bufio.Writer, failed []*db.Result) {
	shown := map[string]bool{"": true}
	for _, r := range failed {
		if shown[r.Failure.Trace] {
			continue
		}
		shown[r.Failure.Trace] = true
		fmt.Fprintf(w, "\n  From %s:\n", Printable(r.Shader.String()))
		for line := range strings.SplitSeq(r.Failure.Trace, "\n") {
			fmt.Fprintf(w, "    %s\n", Printable(strings.ReplaceAll(line, "\t", "    ")))
		}
	}
}
