package results

import (
	"path"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/apps"
)

// appNames shortens the paths of archives to the names that they have in a corpus.
// A file's reader cannot be asked to name them, so what tells two of them apart
// stays, and so do their folders below the one that all are in, as in Mesa's script.
func appNames(paths map[string]string) map[string]string {
	names := map[string]string{}
	var archives []string
	shortest := map[string]int{}
	for p := range paths {
		names[p] = strings.ReplaceAll(p, `\`, "/")
		if db.IsArchivePath(p) {
			archives = append(archives, p)
		}
		if strings.EqualFold(path.Ext(p), ".foz") {
			shortest[p] = len(apps.OfArchive(names[p]).Name)
		}
	}
	for changed := true; changed; {
		changed = false
		users := map[string]int{}
		for _, name := range names {
			users[withoutExtension(name)]++
		}
		for _, p := range archives {
			shorter := withoutExtension(names[p])
			if shorter != names[p] && users[shorter] == 1 && len(path.Base(shorter)) >= shortest[p] {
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
