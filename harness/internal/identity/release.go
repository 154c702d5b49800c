package identity

import (
	"cmp"
	"runtime/debug"

	"golang.org/x/mod/module"
)

// The linker sets these in a release archive: see .ci/release.
var release, releaseRevision string

// Release returns the version of this program, or "" if it has none.
func Release() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return release
}

// publishedRevision is for builds that have no checkout. `go install` of an
// untagged commit puts its hash in the module's version.
func publishedRevision() string {
	revision, _ := module.PseudoVersionRev(Release())
	return cmp.Or(releaseRevision, revision)
}
