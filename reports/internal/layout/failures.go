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

	fmt.Fprintf(w, "Run %d (%s): %d of %s failed.\n", r.ID, Printable(r.Config), r.Failed, count(r.Shaders, "shader"))
	if r.Finished.IsZero() {
		fmt.Fprintln(w, "The run is UNFINISHED: it has only some of its shaders.")
	}
	for _, v := range compare.Verified(r).Miscompiles {
		fmt.Fprintf(w, "\n%s\n", strings.Join(miscompile("under "+r.Config, v), "\n"))
	}
	for _, c := range causes {
		fmt.Fprintf(w, "\n%s (%s)\n", Printable(c), count(len(groups[c]), "shader"))
		for _, result := range groups[c] {
			fmt.Fprintf(w, "  %s\n", Printable(result.Shader.String()))
		}
		if first := groups[c][0]; first.Failure.Trace != "" {
			fmt.Fprintf(w, "\n  Stack of %s:\n", Printable(first.Shader.String()))
			for line := range strings.SplitSeq(first.Failure.Trace, "\n") {
				fmt.Fprintf(w, "    %s\n", Printable(strings.ReplaceAll(line, "\t", "    ")))
			}
		}
	}
	if len(r.Warnings) > 0 {
		fmt.Fprintf(w, "\nInput that could not be read (%s)\n", count(len(r.Warnings), "warning"))
		for _, message := range r.Warnings {
			fmt.Fprintf(w, "  %s\n", Printable(message))
		}
	}
}
