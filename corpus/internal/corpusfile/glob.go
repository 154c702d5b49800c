package corpusfile

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// globs are patterns that are known to be valid.
type globs []string

func parseGlobs(key string, patterns []string) (globs, error) {
	var all globs
	for _, pattern := range patterns {
		clean := path.Clean(pattern)
		switch {
		case strings.Contains(pattern, `\`):
			return nil, fmt.Errorf("%s: write %q with forward slashes", key, pattern)
		case !fs.ValidPath(clean):
			return nil, fmt.Errorf("%s: %q is not below this file's folder", key, pattern)
		case clean == "." || !doublestar.ValidatePattern(clean):
			return nil, fmt.Errorf("%s: %q is not a valid pattern", key, pattern)
		}
		all = append(all, clean)
	}
	return all, nil
}

func (g globs) match(file string) bool {
	return slices.ContainsFunc(g, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) })
}

// cover reports whether they match a path, or a folder that it is in.
func (g globs) cover(file string) bool {
	for ; file != "."; file = path.Dir(file) {
		if g.match(file) {
			return true
		}
	}
	return false
}
