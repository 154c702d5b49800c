package results

import (
	"path"
	"strings"

	"github.com/shaderstat/shaderstat/db"
)

// appNames shortens the paths of archives, as far as they stay distinct: by their
// extensions, and by the folder that all of them are in.
func appNames(paths map[string]string) map[string]string {
	names := map[string]string{}
	var archives []string
	for p := range paths {
		names[p] = strings.ReplaceAll(p, `\`, "/")
		if db.IsArchivePath(p) {
			archives = append(archives, p)
		}
	}
	for changed := true; changed; {
		changed = false
		users := map[string]int{}
		for _, name := range names {
			users[withoutExtension(name)]++
		}
		for _, p := range archives {
			if shorter := withoutExtension(names[p]); shorter != names[p] && users[shorter] == 1 {
				names[p], changed = shorter, true
			}
		}
	}

	common, first := "", true
	for _, name := range names {
		if first {
			common, _ = path.Split(name)
		}
		for first = false; !strings.HasPrefix(name, common); {
			common, _ = path.Split(strings.TrimSuffix(common, "/"))
		}
	}
	for p, name := range names {
		names[p] = name[len(common):]
	}
	return names
}

func withoutExtension(name string) string {
	if ext := path.Ext(name); ext != path.Base(name) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}
