package source

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
)

// timeLimit bounds one run of a tool.
const timeLimit = 2 * time.Minute

// A MissingToolError says that a source needs a program that is not installed.
type MissingToolError struct{ Program, Package string }

func (e *MissingToolError) Error() string {
	return fmt.Sprintf("%s is not on the PATH: install it (Debian's package is %s)", e.Program, e.Package)
}

// A tool is a program that writes .spv files.
type tool struct {
	name string
	// locate returns its path, and what tells this build of it from others.
	locate func() (installation, error)
}

type installation struct{ path, build string }

func newTool(name, pkg string) *tool {
	return &tool{name, sync.OnceValues(func() (installation, error) {
		path, err := exec.LookPath(name)
		if err != nil {
			return installation{}, &MissingToolError{name, pkg}
		}
		info, err := os.Stat(path)
		if err != nil {
			return installation{}, err
		}
		version, err := exec.Command(path, "--version").Output()
		if err != nil {
			return installation{}, fmt.Errorf("%s --version: %w", path, err)
		}
		return installation{path, fmt.Sprint(string(version), info.Size(), info.ModTime().UnixNano())}, nil
	})}
}

// An invocation is a run of a tool in a folder that holds only its inputs.
type invocation struct {
	args       []string
	inputs     []input
	includeDir string // where #include looks, if anywhere
}

type input struct {
	name string
	text []byte
}

// An answer is what a tool made of an invocation.
type answer struct {
	Modules   [][]byte
	Complaint string // why there are none
}

func (t *tool) run(call invocation) ([]Module, error) {
	at, err := t.locate()
	if err != nil {
		return nil, err
	}
	entry := cacheEntry(call.key(at.build))
	a, err := entry.load()
	cached := err == nil
	if !cached {
		if a, err = call.execute(at.path); err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
		cached = entry.store(a) == nil
	}
	if a.Complaint != "" {
		return nil, fmt.Errorf("%s: %s", t.name, a.Complaint)
	}
	modules := make([]Module, len(a.Modules))
	for i, code := range a.Modules {
		modules[i] = Module{code, func() ([]byte, error) { return code, nil }}
		if cached {
			modules[i].Read = func() ([]byte, error) { return entry.module(i) }
		}
	}
	return modules, nil
}

// key hashes all that the answer depends on.
func (call invocation) key(build string) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q\n", build, call.args)
	for _, in := range call.inputs {
		fmt.Fprintf(h, "%d %s", len(in.text), in.text)
		if call.includeDir != "" {
			hashIncludes(h, in.text, []string{call.includeDir}, map[string]bool{})
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

var include = regexp.MustCompile(`#\s*include\s*["<]([^">\n]+)`)

// hashIncludes writes each file that text may include, whatever its conditions
// are. A name is looked for in the folders of all the files that led to it.
func hashIncludes(w io.Writer, text []byte, dirs []string, seen map[string]bool) {
	for _, m := range include.FindAllSubmatch(text, -1) {
		for _, dir := range dirs {
			path := string(m[1])
			if !filepath.IsAbs(path) {
				path = filepath.Join(dir, path)
			}
			if info, err := os.Stat(path); seen[path] || err != nil || !info.Mode().IsRegular() {
				continue
			}
			seen[path] = true
			included, err := os.ReadFile(path)
			fmt.Fprintf(w, "%q %t %d %s", m[1], err == nil, len(included), included)
			hashIncludes(w, included, append([]string{filepath.Dir(path)}, dirs...), seen)
		}
	}
}

// execute fails if the tool gave no answer, not if it refused the input.
func (call invocation) execute(program string) (*answer, error) {
	dir, err := os.MkdirTemp("", "shaderstat-source")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for _, in := range call.inputs {
		if err := os.WriteFile(filepath.Join(dir, in.name), in.text, 0o600); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, call.args...)
	if cmd.Dir = dir; call.includeDir != "" {
		cmd.Args = append(cmd.Args, "-I"+call.includeDir)
	}
	output, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return &answer{Complaint: firstError(string(output), exit)}, nil
	} else if err != nil {
		return nil, errors.Join(ctx.Err(), err)
	}
	files, err := os.ReadDir(dir)
	a := new(answer)
	for _, f := range files {
		if err == nil && filepath.Ext(f.Name()) == ".spv" {
			var code []byte
			code, err = os.ReadFile(filepath.Join(dir, f.Name()))
			a.Modules = append(a.Modules, code)
		}
	}
	if err == nil && len(a.Modules) == 0 {
		err = errors.New("it wrote no SPIR-V")
	}
	return a, err
}

func firstError(output string, exit error) string {
	for line := range strings.Lines(output) {
		if prefix, message, _ := strings.Cut(line, ": "); strings.EqualFold(prefix, "error") {
			return strings.TrimSpace(message)
		}
	}
	return strings.TrimSpace(exit.Error() + " " + output)
}
