package source

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// A word of a depfile, and Make's escapes in it.
var (
	makeWord   = regexp.MustCompile(`(?:\\.|[^\s\\])+`)
	makeEscape = regexp.MustCompile(`\\(.)|\$(\$)`)
)

// prerequisites returns those of a depfile's first rule, of which there are some.
func prerequisites(depfile string) ([]string, error) {
	rule, _, _ := strings.Cut(depfile, "\n")
	words := makeWord.FindAllString(rule, -1)
	if len(words) < 2 {
		return nil, fmt.Errorf("its depfile is malformed: %q", depfile)
	}
	var files []string
	for _, word := range words[1:] {
		files = append(files, makeEscape.ReplaceAllString(word, "$1$2"))
	}
	return files, nil
}

// A footprint has the paths on which an answer depends, from the folder of its source.
type footprint struct {
	Read []string // whose content matters
	// Probed are those at which the tool may have looked for a file. A new file at one
	// could be included in place of another. So it matters whether they lead anywhere,
	// and to which of those that were read.
	Probed []string
}

var includeDirective = regexp.MustCompile(`include(?:_next)?\s*\(?\s*(?:"([^"\n]+)"|<([^>\n]+)>)`)

// IncludedNames returns the names by which a text may ask for other files.
func IncludedNames(text []byte) []string {
	names := importedNames(text)
	for _, m := range includeDirective.FindAllSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(string(m[1])+string(m[2]), `\`, "/"))
	}
	return names
}

// footprint takes it that any name may have been looked for in any folder. Front ends
// search in different orders, and report only what they found.
func (call invocation) footprint(included []string) footprint {
	folders, names := []string{""}, IncludedNames(call.source)
	for _, folder := range call.include {
		folders = append(folders, folder+"/")
	}
	for _, file := range included {
		folder, _ := filepath.Split(strings.TrimPrefix(file, "./"))
		text, _ := os.ReadFile(resolve(call.dir, file)) // one that has gone keeps the answer out of the cache
		folders, names = append(folders, folder), append(names, IncludedNames(Decode(text))...)
	}
	folders = sortedSet(folders)
	// A macro may have made the name.
	for _, file := range included {
		for _, folder := range folders {
			name, below := strings.CutPrefix(strings.TrimPrefix(file, "./"), folder)
			if below && filepath.IsLocal(name) {
				names = append(names, name)
			}
		}
	}
	f := footprint{Read: slices.Clone(included)}
	for _, name := range sortedSet(names) {
		for _, folder := range folders {
			if filepath.Ext(name) == precompiled {
				f.Read = append(f.Read, folder+name)
			} else {
				f.Probed = append(f.Probed, folder+name)
			}
		}
	}
	return f
}

func sortedSet(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

// resolve does not clean the path, since ".." after a symbolic link is for the
// system to follow.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}

// key extends the key of an invocation in dir with what is at the paths.
func (f footprint) key(invocation, dir string, files *view) cacheEntry {
	h := sha256.New()
	fmt.Fprintln(h, invocation)
	read := map[string]string{} // by their real paths
	for _, path := range f.Read {
		fmt.Fprintf(h, "%q %q\n", path, files.content(resolve(dir, path)))
		read[files.target(resolve(dir, path))] = path
	}
	for _, path := range f.Probed {
		target := files.target(resolve(dir, path))
		fmt.Fprintf(h, "%q %t %q\n", path, target != "", read[target])
	}
	return cacheEntry(fmt.Sprintf("%x", h.Sum(nil)))
}

// unchangedSince reports whether the paths hold what a tool that started at some time,
// and included some of them, saw there.
func (f footprint) unchangedSince(start time.Time, dir string, included []string) bool {
	for _, path := range slices.Concat(f.Read, f.Probed) {
		info, err := os.Stat(resolve(dir, path))
		if err != nil && slices.Contains(included, path) || err == nil && !info.ModTime().Before(start) {
			return false
		}
	}
	return true
}

// A view looks at each path once. It is safe for concurrent use.
type view struct{ contents, targets sync.Map }

// content returns a hash of a file, or "" if it cannot be read.
func (v *view) content(path string) string {
	return lookOnce(&v.contents, path, func(path string) (string, error) {
		text, err := os.ReadFile(path)
		return fmt.Sprintf("%x", sha256.Sum256(text)), err
	})
}

// target returns the real path that one leads to, or "".
func (v *view) target(path string) string { return lookOnce(&v.targets, path, filepath.EvalSymlinks) }

func lookOnce(seen *sync.Map, path string, look func(string) (string, error)) string {
	known, ok := seen.Load(path)
	if ok {
		return known.(string)
	}
	found, err := look(path)
	if err != nil {
		found = ""
	}
	seen.Store(path, found)
	return found
}
