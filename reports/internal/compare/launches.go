package compare

import (
	"path"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/apps"
)

// joinLaunches returns r with the archives of each game as one app, if r is a CSV
// of fossilize-replay and other is a run of ours. Such a file has an app for each
// launch, and a pipeline again in each that used it.
func joinLaunches(r, other *db.Run) *db.Run {
	if r.Origin != db.FromCSV || isOurs(r) || !isOurs(other) {
		return r
	}
	ours := map[string]bool{}
	for app := range appSet(other) {
		ours[path.Base(app)] = true
	}
	games := map[string]string{}
	for app := range appSet(r) {
		dir, archive := path.Split(app + ".foz")
		game := dir + apps.OfArchive(archive).Name
		if !ours[path.Base(app)] && ours[path.Base(game)] {
			games[app] = game
		}
	}
	if len(games) == 0 {
		return r
	}
	seen := map[db.Shader]bool{}
	return transform(r, func(result *db.Result) bool {
		if game, ok := games[result.Shader.App]; ok {
			result.Shader.App = game
		}
		repeated := seen[result.Shader]
		seen[result.Shader] = true
		return !repeated
	})
}

// isOurs reports whether shaderstat compiled a run, which may be an export by now.
func isOurs(r *db.Run) bool {
	if r.Origin == db.Compiled {
		return true
	}
	columns := sourceColumnsOf(r)
	for i := range r.Results {
		if source, _ := columns.hashes(&r.Results[i]); source != 0 {
			return true
		}
	}
	return false
}
