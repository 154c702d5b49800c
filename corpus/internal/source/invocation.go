package source

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// timeLimit bounds one run of a tool.
const timeLimit = 2 * time.Minute

// An invocation is a run of a tool, on either inputs or a source.
type invocation struct {
	tool *tool
	args []string
	// inputs are put in an empty folder, in which the tool runs.
	inputs []input

	frontEnd *frontEnd // nil unless it is on a source
	source   []byte
	name     string   // the source's path from the root
	dir      string   // its real folder, in which the front end runs
	include  []string // from there
	debug    []string // only for the run that writes the module, since dxc fails on them in its other
}

type input struct {
	name string
	text []byte
}

// key hashes all that the answer depends on, but for included files.
func (call invocation) key(build string) string {
	h := sha256.New()
	fmt.Fprintf(h, "%d %q %q %d %s", cacheFormat, build, slices.Concat(call.args, call.debug), len(call.source), call.source)
	for _, in := range call.inputs {
		fmt.Fprintf(h, "%d %s", len(in.text), in.text)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// rename returns the path from the root of a file that the tool has named.
func (call invocation) rename(file string) string {
	switch {
	case call.frontEnd == nil:
		return file
	case file == "stdin", file == "<stdin>":
		return call.name
	}
	return path.Join(path.Dir(call.name), relative(call.dir, file))
}

// execute fails if the tool gave no answer, not if it refused the input.
func (call invocation) execute(program string) (*answer, error) {
	scratch, err := os.MkdirTemp("", "shaderstat-source")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	scratch, err = filepath.Abs(scratch)
	if err != nil {
		return nil, err
	}
	for _, in := range call.inputs {
		err := os.WriteFile(filepath.Join(scratch, in.name), in.text, 0o600)
		if err != nil {
			return nil, err
		}
	}
	dir, runs, depfile := scratch, [][]string{nil}, filepath.Join(scratch, "out.d")
	if call.frontEnd != nil {
		dir, runs = call.dir, call.frontEnd.outputs(filepath.Join(scratch, "out.spv"), depfile)
		runs[0] = append(runs[0], call.debug...)
	}
	a := new(answer)
	for _, outputs := range runs {
		a.Complaint, err = call.run(program, dir, outputs)
		if err != nil || a.Complaint != "" {
			return a, err
		}
	}
	a.Modules, err = readModules(scratch)
	if err != nil || call.frontEnd == nil {
		return a, err
	}
	a.Included, err = call.readDepfile(depfile)
	return a, err
}

// run runs the tool once, and returns its complaint if it has one.
func (call invocation) run(program, dir string, outputs []string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, slices.Concat(call.args, outputs)...)
	cmd.Dir, cmd.Stdin = dir, bytes.NewReader(call.source)
	output, err := cmd.CombinedOutput()
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case strings.Contains(string(output), "stage: Entry point not found"):
		// To glslang that is only a warning, after which it may write an empty shader.
		return "the source has no function with the entry point's name", nil
	case ran && exit.Exited():
		return fmt.Sprintf("%s\n(%v)", bytes.TrimSpace(output), exit), nil
	case err != nil:
		return "", errors.Join(ctx.Err(), err)
	}
	return "", nil
}

// readDepfile makes every path relative. Otherwise what is cached for one copy of a
// tree would pass for another's.
func (call invocation) readDepfile(file string) ([]string, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	included, err := call.frontEnd.included(string(text), call.dir)
	for i := range included {
		included[i] = relative(call.dir, included[i])
	}
	return sortedSet(included), err
}

func readModules(dir string) ([][]byte, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var modules [][]byte
	for _, f := range files {
		if filepath.Ext(f.Name()) != ".spv" {
			continue
		}
		code, err := os.ReadFile(filepath.Join(dir, f.Name()))
		if err != nil {
			return nil, err
		}
		modules = append(modules, code)
	}
	if len(modules) == 0 {
		return nil, errors.New("it wrote no SPIR-V")
	}
	return modules, nil
}
