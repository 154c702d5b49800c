package source

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"
)

// A MissingToolError says that a source needs a program that is not installed.
type MissingToolError struct{ Program, Package string }

func (e *MissingToolError) Error() string {
	return fmt.Sprintf("%s is not on the PATH: install it (Debian's package is %s)", e.Program, e.Package)
}

// A tool is a program that writes .spv files.
type tool struct {
	name    string
	noCache bool // whether to run it even for what is cached
	locate  func() (installation, error)
}

// An installation is a tool's path, and what tells this build of it from others.
type installation struct{ path, build string }

func newTool(name, pkg string, noCache bool) *tool {
	return &tool{name, noCache, sync.OnceValues(func() (installation, error) {
		path, err := exec.LookPath(name)
		if err != nil {
			return installation{}, &MissingToolError{name, pkg}
		}
		program, err := os.ReadFile(path)
		if err != nil {
			return installation{}, err
		}
		version, err := exec.Command(path, "--version").Output()
		if err != nil {
			return installation{}, fmt.Errorf("%s --version: %w", path, err)
		}
		return installation{path, fmt.Sprintf("%s%x", version, sha256.Sum256(program))}, nil
	})}
}

func (t *tool) run(call invocation) ([]Module, error) {
	a, entry, err := t.answer(call)
	if err != nil {
		return nil, err
	}
	if a.Complaint != "" {
		return nil, fmt.Errorf("%s: %s", t.name, a.Complaint)
	}
	modules := make([]Module, len(a.Modules))
	for i, code := range a.Modules {
		modules[i] = Module{Code: code, Read: func() ([]byte, error) { return code, nil }}
		if entry != "" {
			modules[i].Read = func() ([]byte, error) { return entry.module(i) }
		}
	}
	return modules, nil
}

// answer also returns the entry that holds the answer, if one does.
func (t *tool) answer(call invocation) (*answer, cacheEntry, error) {
	at, err := t.locate()
	if err != nil {
		return nil, "", err
	}
	key := call.key(at.build)
	if !t.noCache {
		a, entry, err := recall(key, call.dir)
		if err == nil {
			return a, entry, nil
		}
	}
	start := time.Now()
	a, err := call.execute(at.path)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", t.name, err)
	}
	if a.Complaint != "" && call.source != nil {
		return a, "", nil // glslang does not say what it had included by then
	}
	return a, remember(key, call.dir, a, start), nil
}
