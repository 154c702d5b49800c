package source

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// timeLimit bounds one run of a tool.
const timeLimit = 2 * time.Minute

// An invocation is a run of a tool, on either inputs or a source.
type invocation struct {
	args []string
	// inputs are put in an empty folder, in which the tool runs.
	inputs []input
	// source is glslang's standard input. It runs in dir, to find what that includes.
	source []byte
	dir    string
}

type input struct {
	name string
	text []byte
}

// An answer is what a tool made of an invocation.
type answer struct {
	Modules   [][]byte
	Complaint string   // why there are none
	Included  []string // as the tool found them from its folder; unknown if it complained
}

// key hashes all that the answer depends on, but for included files.
func (call invocation) key(build string) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q %d %s", build, call.args, len(call.source), call.source)
	for _, in := range call.inputs {
		fmt.Fprintf(h, "%d %s", len(in.text), in.text)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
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
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, call.args...)
	cmd.Dir = scratch
	depfile := filepath.Join(scratch, "out.d")
	if call.source != nil {
		cmd.Dir, cmd.Stdin = call.dir, bytes.NewReader(call.source)
		cmd.Args = append(cmd.Args, "-o", filepath.Join(scratch, "out.spv"), "--depfile", depfile)
	}
	output, err := cmd.CombinedOutput()
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case ran && exit.Exited():
		return &answer{Complaint: firstError(string(output), exit)}, nil
	case err != nil:
		return nil, errors.Join(ctx.Err(), err)
	}
	a := new(answer)
	a.Modules, err = readModules(scratch)
	if err != nil || call.source == nil {
		return a, err
	}
	text, err := os.ReadFile(depfile)
	if err != nil {
		return nil, err
	}
	a.Included, err = parseDepfile(string(text))
	return a, err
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

func firstError(output string, exit error) string {
	for line := range strings.Lines(output) {
		prefix, message, _ := strings.Cut(line, ": ")
		if strings.EqualFold(prefix, "error") {
			return strings.TrimSpace(strings.Replace(message, "stdin:", "line ", 1))
		}
	}
	return strings.TrimSpace(exit.Error() + " " + output)
}
