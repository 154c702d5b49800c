package source

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A word of a depfile, and Make's escapes in it.
var (
	makeWord   = regexp.MustCompile(`(?:\\.|[^\s\\])+`)
	makeEscape = regexp.MustCompile(`\\(.)|\$(\$)`)
)

// parseDepfile returns the files that glslang included. They follow the target and
// the source itself.
func parseDepfile(text string) ([]string, error) {
	words := makeWord.FindAllString(text, -1)
	if len(words) < 2 {
		return nil, fmt.Errorf("its depfile is malformed: %q", text)
	}
	var files []string
	for _, word := range words[2:] {
		files = append(files, makeEscape.ReplaceAllString(word, "$1$2"))
	}
	return files, nil
}

// withRivals adds the paths at which a new file could be included in place of one
// of these. glslang appends a name to the folder of each including file in turn,
// and reports only the path that it found.
func withRivals(included []string) []string {
	folders := []string{"./"}
	for _, file := range included {
		folders = append(folders, file[:strings.LastIndexByte(file, '/')+1])
	}
	folders = slices.Compact(slices.Sorted(slices.Values(folders)))
	paths := slices.Clone(included)
	for _, file := range included {
		for _, searched := range folders {
			name, found := strings.CutPrefix(file, searched)
			if !found {
				continue
			}
			for _, other := range folders {
				paths = append(paths, other+name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// resolve does not clean the path, since ".." after a symbolic link is for the
// system to follow.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}

// answerKey extends the key of an invocation with what is now at some paths.
func answerKey(invocation, dir string, paths []string) string {
	h := sha256.New()
	fmt.Fprintln(h, invocation)
	for _, path := range paths {
		text, err := os.ReadFile(resolve(dir, path))
		fmt.Fprintf(h, "%q %t %d %s", path, err == nil, len(text), text)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// unchangedSince reports whether the paths hold what a tool that started at some
// time saw there.
func unchangedSince(start time.Time, dir string, included, paths []string) bool {
	for _, path := range paths {
		info, err := os.Stat(resolve(dir, path))
		if errors.Is(err, fs.ErrNotExist) && !slices.Contains(included, path) {
			continue
		}
		if err != nil || !info.ModTime().Before(start) {
			return false
		}
	}
	return true
}
