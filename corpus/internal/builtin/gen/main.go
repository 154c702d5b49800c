// Gen compiles the permutations in a folder's manifest.txt with
// glslangValidator, and writes them as one bundle.
//
// Usage:
//
//	gen -o FILE FOLDER
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/shaderstat/shaderstat/corpus/internal/builtin/bundle"
)

const glslang = "glslangValidator"

func main() {
	log.SetFlags(0)
	log.SetPrefix("gen: ")
	output := flag.String("o", "", "the bundle to write")
	lines := flag.Bool("lines", false, "give the modules their lines")
	flag.Parse()
	if *output == "" || flag.NArg() != 1 {
		log.Fatal("usage: gen -o FILE FOLDER")
	}
	if err := generate(flag.Arg(0), *output, *lines); err != nil {
		log.Fatal(err)
	}
}

func generate(dir, output string, lines bool) error {
	if _, err := exec.LookPath(glslang); err != nil {
		return fmt.Errorf("%w; install glslang (on Debian, glslang-tools)", err)
	}
	manifest := filepath.Join(dir, "manifest.txt")
	text, err := os.ReadFile(manifest)
	if err != nil {
		return err
	}
	permutations, err := parseManifest(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", manifest, err)
	}
	var b bundle.Bundle
	b.Sources, err = bundle.HashSources(os.DirFS(dir))
	if err != nil {
		return err
	}
	b.Modules, err = compileAll(dir, permutations, lines)
	if err != nil {
		return err
	}
	if err := checkDistinct(b.Modules); err != nil {
		return err
	}
	archive, err := b.Encode()
	if err != nil {
		return err
	}
	return os.WriteFile(output, archive, 0o644)
}

func compileAll(dir string, permutations []permutation, lines bool) ([]bundle.Module, error) {
	scratch, err := os.MkdirTemp("", "shaderstat-gen")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	modules := make([]bundle.Module, len(permutations))
	group, ctx := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range permutations {
		group.Go(func() error {
			code, err := compile(ctx, dir, p, filepath.Join(scratch, strconv.Itoa(i)), lines)
			modules[i] = bundle.Module{App: p.app, Name: p.name(), SPIRV: code}
			return err
		})
	}
	return modules, group.Wait()
}

// compile runs no optimiser, since optimising is the work being measured, and
// keeps no names.
func compile(ctx context.Context, dir string, p permutation, output string, lines bool) ([]byte, error) {
	args := []string{"--target-env", "vulkan1.1", "-Od", "-Iinclude", "-o", output, "-g0"}
	if lines {
		args[len(args)-1] = "-g"
	}
	for _, define := range p.defines {
		args = append(args, "-D"+define)
	}
	args = append(args, p.app+"/"+p.file)
	cmd := exec.CommandContext(ctx, glslang, args...)
	cmd.Dir = dir
	messages, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%s/%s: %w\n%s", p.app, p.name(), err, messages)
	}
	return os.ReadFile(output)
}

// checkDistinct refuses permutations whose defines change nothing: they would
// count one shader twice in every total.
func checkDistinct(modules []bundle.Module) error {
	var errs []error
	first := map[string]string{}
	for _, m := range modules {
		name := m.App + "/" + m.Name
		if other, ok := first[string(m.SPIRV)]; ok {
			errs = append(errs, fmt.Errorf("%s has the same code as %s; take one out of the manifest", name, other))
			continue
		}
		first[string(m.SPIRV)] = name
	}
	return errors.Join(errs...)
}
