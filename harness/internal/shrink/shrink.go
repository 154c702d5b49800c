// Package shrink makes a SPIR-V module smaller, with the programs of SPIRV-Tools.
package shrink

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// optimisations are tried in turn. Each removes much in one step, where
// spirv-reduce would take hundreds.
var optimisations = [][]string{
	{"--strip-debug", "--freeze-spec-const", "--fold-spec-const-op-composite"},
	{"--merge-return", "--inline-entry-points-exhaustive", "--eliminate-dead-functions"},
	{"--private-to-local", "--scalar-replacement=0", "--convert-local-access-chains", "--ssa-rewrite", "--eliminate-dead-code-aggressive"},
}

// tidying removes what a cut has left without a use.
var tidying = []string{"--simplify-instructions", "--eliminate-dead-branches", "--merge-blocks", "--eliminate-dead-code-aggressive", "--eliminate-dead-const", "--compact-ids"}

// SPIRV returns the smallest valid module that it finds before ctx ends, and that
// keeps returns true for. The last one for which it did so is the result.
func SPIRV(ctx context.Context, code []byte, keeps func([]byte) bool) ([]byte, error) {
	for _, tool := range []string{"spirv-opt", "spirv-reduce"} {
		if _, err := exec.LookPath(tool); err != nil {
			return nil, fmt.Errorf("reducing SPIR-V needs SPIRV-Tools (Debian's spirv-tools): %w", err)
		}
	}
	try := func(candidate []byte) bool {
		kept := candidate != nil && keeps(candidate)
		if kept {
			code = candidate
		}
		return kept
	}
	for _, passes := range optimisations {
		try(optimise(ctx, code, passes))
	}
	for size := len(code) + 1; len(code) < size && ctx.Err() == nil; {
		size = len(code)
		cutRuns(ctx, code, func(candidate []byte) []byte {
			if !try(optimise(ctx, candidate, tidying)) {
				return nil
			}
			return code
		})
	}
	err := reduce(ctx, code, try)
	return code, err
}

// optimise returns nil if spirv-opt refuses the module, as it does one that is invalid.
func optimise(ctx context.Context, code []byte, passes []string) []byte {
	cmd := exec.CommandContext(ctx, "spirv-opt", slices.Concat(passes, relaxations, []string{"-", "-o", "-"})...)
	cmd.Stdin = bytes.NewReader(code)
	result, err := cmd.Output()
	if err != nil {
		return nil
	}
	return result
}

// relaxations allow what Vulkan's features can.
var relaxations = []string{"--scalar-block-layout"}

// test is what spirv-reduce runs on each candidate. It passes the file's name to
// this process, whose workers are already running, and exits with the answer.
const test = `#!/bin/sh
echo "$1" >&3
read -r status <&4
exit "${status:-1}"
`

// reduce runs spirv-reduce until it or ctx ends.
func reduce(ctx context.Context, code []byte, keeps func([]byte) bool) error {
	dir, err := os.MkdirTemp("", "shaderstat-reduce-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	err = errors.Join(os.WriteFile(filepath.Join(dir, "in.spv"), code, 0o600), os.WriteFile(filepath.Join(dir, "test.sh"), []byte(test), 0o600))
	questions, asked, pipeErr := os.Pipe()
	answered, answers, otherErr := os.Pipe()
	if err := errors.Join(err, pipeErr, otherErr); err != nil {
		return err
	}
	defer questions.Close()
	defer answers.Close()

	cmd := exec.CommandContext(ctx, "spirv-reduce", slices.Concat(relaxations, []string{"--step-limit=100000", "in.spv", "-o", "out.spv", "--", "sh", "test.sh"})...)
	cmd.Dir, cmd.ExtraFiles = dir, []*os.File{asked, answered}
	err = cmd.Start()
	_ = errors.Join(asked.Close(), answered.Close()) // the child has its own
	if err != nil {
		if ctx.Err() != nil {
			return nil
		}
		return err
	}
	for lines := bufio.NewScanner(questions); lines.Scan(); {
		candidate, err := os.ReadFile(filepath.Join(dir, lines.Text()))
		status := 1
		if err == nil && keeps(candidate) {
			status = 0
		}
		fmt.Fprintln(answers, status)
		_ = os.Remove(filepath.Join(dir, lines.Text())) // the folder goes in the end
	}
	_ = cmd.Wait() // whatever ended it, each module that was kept is valid
	return nil
}
