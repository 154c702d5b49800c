package shader

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// ErrNoMatch is the error of [Lookup] for a name that no shader has a part of.
var ErrNoMatch = errors.New("no shader has that in its name")

// Lookup returns the shader that a user means by a name, or by a unique part of
// one. It prefers a whole name, then whole components of one, so that "fs" is the
// stage even in an app called "offscreen". Messages use a shader's first spelling.
func Lookup[S any](shaders iter.Seq[S], name string, spellings func(S) []string) (found S, err error) {
	for _, match := range []func(id string) bool{
		func(id string) bool { return id == name },
		func(id string) bool { return strings.Contains("/"+id+"/", "/"+name+"/") },
		func(id string) bool { return strings.Contains(id, name) },
	} {
		var names []string
		for s := range shaders {
			ids := spellings(s)
			if slices.ContainsFunc(ids, match) {
				found = s
				names = append(names, ids[0])
			}
		}
		if len(names) == 1 {
			return found, nil
		}
		if len(names) > 1 {
			return found, fmt.Errorf("%d shaders to choose from; give a unique part of one name:%s", len(names), Choices(names))
		}
	}
	return found, ErrNoMatch
}

// Choices lists the first few of some names, a line each, to end a message.
func Choices(names []string) string {
	const limit = 30
	shown := slices.Sorted(slices.Values(names))
	if len(shown) > limit {
		shown = append(shown[:limit], fmt.Sprintf("and %d more", len(names)-limit))
	}
	return "\n  " + strings.Join(shown, "\n  ")
}
