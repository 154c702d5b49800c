// Package spelling helps a user who mistyped a name.
package spelling

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the end of a message about an unknown name: the nearest
// known one, and all of them if they are few.
func Suggest(name string, known []string) string {
	nearest := slices.MinFunc(known, func(a, b string) int {
		return levenshtein.ComputeDistance(name, a) - levenshtein.ComputeDistance(name, b)
	})
	text := "did you mean " + strconv.Quote(nearest) + "?"
	if len(known) <= 8 {
		text += " The choices are " + strings.Join(known, ", ")
	}
	return text
}
