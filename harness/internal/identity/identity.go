// Package identity says which build of the compiler is running.
package identity

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
)

// procSelf leads to the running program even after it is replaced on disk. Only
// Linux has it.
const procSelf = "/proc/self/exe"

// An Executable is a build of this program.
type Executable struct {
	// Hash is of its content: `go run` gives the same program a new path each
	// time, and a rebuild gives a new program the same path.
	Hash [16]byte

	path string
	info os.FileInfo
}

// Self returns the running executable, which it reads once.
func Self() (*Executable, error) { return self() }

var self = sync.OnceValues(readSelf)

func readSelf() (*Executable, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if e, err := read(path, procSelf); err == nil {
		return e, nil
	}
	return At(path)
}

// At reads another build of this program.
func At(path string) (*Executable, error) { return read(path, path) }

func read(path, content string) (*Executable, error) {
	f, err := os.Open(content)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	// Go's build ID would cost nothing to read, but a linker flag can set it to
	// anything, and it stays the same when a program is patched.
	// SHA-256 would take a twentieth of a short run, and only accidents are to be caught.
	h := xxh3.New()
	_, err = io.Copy(h, f)
	return &Executable{h.Sum128().Bytes(), path, info}, err
}

// Command returns a command that runs this very build. People rebuild while a
// run is going, and a new build's results must not go under the old one's name.
func (e *Executable) Command(args ...string) (*exec.Cmd, error) {
	for _, path := range [...]string{e.path, procSelf} {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, e.info) && info.ModTime().Equal(e.info.ModTime()) {
			cmd := exec.Command(path, args...)
			cmd.Args[0] = e.path
			return cmd, nil
		}
	}
	return nil, fmt.Errorf("%s changed while it was running: repeat the command", e.path)
}

// CopyTo puts this very build at a path, unless it is there.
func (e *Executable) CopyTo(path string) error {
	if there, err := At(path); err == nil && there.Hash == e.Hash {
		return nil
	}
	cmd, err := e.Command()
	if err != nil {
		return err
	}
	content, err := os.ReadFile(cmd.Path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o777)
}

// Revision returns the git commit that this program was built from, with
// "-dirty" after it if the checkout had changes, or "" if that is not known.
func Revision() string {
	var revision string
	var dirty bool
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, s := range info.Settings {
			switch s.Key {
			case "vcs.revision":
				revision = s.Value
			case "vcs.modified":
				dirty = s.Value == "true"
			}
		}
	}
	revision = cmp.Or(revision, publishedRevision())
	if revision == "" {
		revision, dirty = checkoutRevision()
	}
	if dirty {
		revision += "-dirty"
	}
	return revision
}

// checkoutRevision is for `go run`, which stamps no revision but has only just
// built the program from the checkout that holds this file.
func checkoutRevision() (revision string, dirty bool) {
	self, err := os.Executable()
	_, source, _, ok := runtime.Caller(0)
	if err != nil || !ok || !strings.Contains(self, "go-build") {
		return "", false
	}
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"--no-optional-locks", "-C", filepath.Dir(source)}, args...)...).Output()
		if err != nil {
			return ""
		}
		return strings.TrimSpace(string(out))
	}
	// The module cache may lie within some other repository.
	if git("ls-files", filepath.Base(source)) == "" {
		return "", false
	}
	return git("rev-parse", "HEAD"), git("status", "--porcelain") != ""
}
