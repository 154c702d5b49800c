package main

import (
	"fmt"
	"slices"
	"strings"
)

// A permutation is one source file with one set of defines.
type permutation struct {
	app, file string
	defines   []string // NAME or NAME=VALUE
}

func (p permutation) name() string {
	return strings.Join(append([]string{p.file}, p.defines...), "+")
}

// parseManifest expands a manifest, whose head describes its syntax.
func parseManifest(text string) ([]permutation, error) {
	var all []permutation
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		app, file, ok := strings.Cut(fields[0], "/")
		if !ok {
			return nil, fmt.Errorf("line %d: %q is not APP/FILE", i+1, fields[0])
		}
		sets := [][]string{nil}
		for _, axis := range fields[1:] {
			sets = multiply(sets, choices(axis))
		}
		for _, defines := range sets {
			all = append(all, permutation{app, file, defines})
		}
	}
	return all, nil
}

// choices returns the defines that an axis offers, with "" for none.
func choices(axis string) []string {
	axis, optional := strings.CutSuffix(axis, "?")
	var all []string
	if optional {
		all = append(all, "")
	}
	prefix := axis[:strings.Index(axis, "=")+1]
	for choice := range strings.SplitSeq(axis[len(prefix):], "|") {
		all = append(all, prefix+choice)
	}
	return all
}

func multiply(sets [][]string, choices []string) [][]string {
	var product [][]string
	for _, set := range sets {
		for _, choice := range choices {
			if choice == "" {
				product = append(product, set)
			} else {
				product = append(product, append(slices.Clip(set), choice))
			}
		}
	}
	return product
}
