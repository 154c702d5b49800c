// Package apps names the app that a file belongs to, for a corpus and for
// fossilize-replay's CSV alike. A name follows from the file's own path, so it
// cannot change when other files join.
//
// Paths are separated by slashes.
package apps

import (
	"path"
	"regexp"
	"strings"
)

// An App is a name, and what it was taken from. Files whose apps have one name
// are known to be of one game only if the origins are equal too.
type App struct {
	Name   string
	Origin string
}

// OfFolder returns the app that is named after a folder.
func OfFolder(dir string) App { return App{Name: path.Base(dir), Origin: dir} }

// archiveName has what the Fossilize layer appends to an application's name: a
// hash of its description, and the number of the launch.
var archiveName = regexp.MustCompile(`(?is)^(.+?)(\.[0-9a-f]{16})?(\.[0-9]+)?\.foz$`)

// OfArchive returns the app of a Fossilize archive. It is that of a folder with
// the same name, if the archive is in that folder or beside it.
func OfArchive(file string) App {
	dir, base := path.Split(file)
	var parts []string
	if strings.EqualFold(path.Ext(base), ".foz") { // which spares each loose shader the pattern
		parts = archiveName.FindStringSubmatch(base)
	}
	if parts == nil {
		return App{Name: base, Origin: file}
	}
	name, hash, number := parts[1], parts[2], parts[3]
	switch {
	case hash == "" && number != "":
		// That may be a launch, as in game.2.foz, or a version, as in ue5.3.foz.
		return App{Name: name, Origin: file}
	case path.Base(dir) == name:
		return OfFolder(path.Clean(dir))
	}
	return App{Name: name, Origin: dir + name}
}
