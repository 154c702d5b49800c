package source

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
)

// A MissingToolError says that a source needs a program that is not installed.
type MissingToolError struct{ Program, From string }

func (e *MissingToolError) Error() string {
	return fmt.Sprintf("%s is not on the PATH: install it (%s)", e.Program, e.From)
}

// A tool is a program that writes .spv files.
type tool struct {
	program string
	from    string // where to get it
	version string // the flag that prints its version
	// message matches an error. Its groups are the text, and perhaps a file and a line.
	message *regexp.Regexp
}

var assembler = tool{
	program: "spirv-as", from: "Debian's package is spirv-tools", version: "--version",
	message: regexp.MustCompile(`(?m)^error: (?P<text>.*)`),
}

// An installation is a tool's path, and what tells this build of it from others.
type installation struct{ path, build string }

// installations are those that have been looked for.
type installations struct {
	mu    sync.Mutex
	found map[*tool]func() (installation, error)
}

func (all *installations) locate(t *tool) (installation, error) {
	all.mu.Lock()
	if all.found == nil {
		all.found = map[*tool]func() (installation, error){}
	}
	if all.found[t] == nil {
		all.found[t] = sync.OnceValues(t.locate)
	}
	locate := all.found[t]
	all.mu.Unlock()
	return locate()
}

func (t *tool) locate() (installation, error) {
	path, err := exec.LookPath(t.program)
	if err != nil {
		return installation{}, &MissingToolError{t.program, t.from}
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return installation{}, err
	}
	version, err := exec.Command(path, t.version).CombinedOutput()
	if err != nil {
		return installation{}, fmt.Errorf("%s %s: %w", path, t.version, err)
	}
	return installation{path, fmt.Sprintf("%s%x", version, sha256.Sum256(program))}, nil
}

// firstError returns the first error that a tool printed, as FILE:LINE: TEXT if it has
// a place; or all that it printed, if no error can be made out.
func (t *tool) firstError(output string, rename func(file string) string) string {
	match := t.message.FindStringSubmatch(output)
	if match == nil {
		return strings.TrimSpace(output)
	}
	parts := map[string]string{}
	for i, name := range t.message.SubexpNames() {
		parts[name] += strings.TrimSpace(match[i])
	}
	if parts["file"] == "" {
		return parts["text"]
	}
	return fmt.Sprintf("%s:%s: %s", rename(parts["file"]), parts["line"], parts["text"])
}
