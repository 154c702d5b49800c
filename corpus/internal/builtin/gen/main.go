// Gen builds the corpus in a folder, and writes it as two bundles: one without debug
// information, and one with.
//
// Usage:
//
//	gen FOLDER BARE LINES
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/corpus/internal/builtin/bundle"
	"github.com/shaderstat/shaderstat/internal/shader"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("gen: ")
	if len(os.Args) != 4 {
		log.Fatal("usage: gen FOLDER BARE LINES")
	}
	err := generate(os.Args[1], os.Args[2], os.Args[3])
	if err != nil {
		log.Fatal(err)
	}
}

func generate(dir, bare, lines string) error {
	sources, err := bundle.HashSources(os.DirFS(dir))
	if err != nil {
		return err
	}
	c, err := corpus.Open(dir)
	if err != nil {
		return err
	}
	err = check(c)
	if err != nil {
		return err
	}
	return errors.Join(write(bare, sources, c, corpus.Shader.Load), write(lines, sources, c, corpus.Shader.LoadWithLines))
}

// check also refuses permutations whose defines change nothing: they would count one
// shader twice in every total.
func check(c *corpus.Corpus) error {
	var errs []error
	for _, p := range c.Problems {
		errs = append(errs, errors.New(p.String()))
	}
	first := map[corpus.Digest]string{}
	for _, s := range c.Shaders {
		other, seen := first[s.Digest]
		if seen && s.Err == nil {
			errs = append(errs, fmt.Errorf("%s has the same code as %s; skip one of them", s.ID(), other))
		}
		first[s.Digest] = s.ID()
	}
	return errors.Join(errs...)
}

func write(file, sources string, c *corpus.Corpus, load func(corpus.Shader) (*shader.Input, error)) error {
	b := bundle.Bundle{Sources: sources, Modules: make([]bundle.Module, len(c.Shaders))}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range c.Shaders {
		group.Go(func() error {
			in, err := load(s)
			if err == nil {
				b.Modules[i] = bundle.Module{App: s.App, Name: s.Name, SPIRV: in.Module.SPIRV}
			}
			return err
		})
	}
	err := group.Wait()
	if err != nil {
		return err
	}
	archive, err := b.Encode()
	if err != nil {
		return err
	}
	return os.WriteFile(file, archive, 0o644)
}
