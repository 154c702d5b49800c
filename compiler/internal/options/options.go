// Package options lists the choices that a configuration can make.
package options

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/spelling"
)

// An ID identifies an option.
type ID int

// The options.
const (
	Chip ID = iota
	Discard
	Dot
	GCM
	Link
	Phis
	UniformIf
	Validate
	Wave
	count
)

// An Option is a name with a fixed set of values. The first is the default.
type Option struct {
	Name   string
	Values []string
	Doc    string
}

// Table describes the options.
var Table = [count]Option{
	Chip: {"chip", []string{"navi21", "navi31"},
		"the target: RDNA2 (gfx1030) or RDNA3 (gfx1100)"},
	Discard: {"discard", []string{"stop-at-subgroups", "across-subgroups"},
		"whether discards move to the top past subgroup operations, which miscompiles"},
	Dot: {"dot", []string{"used-once", "any"},
		"which multiplies the late dot-product rules fold an addend into"},
	GCM: {"gcm", []string{"conservative", "aggressive"},
		"what code motion hoists out of loops: constants and texture reads, or everything"},
	Link: {"link", []string{"on", "off"},
		"whether a pipeline's varyings are pruned, propagated and packed on their way to the fragment shader"},
	Phis: {"phis", []string{"any-source", "all-sources", "any-or-undef", "always", "by-width"},
		"when a vector phi is split: by which sources are scalarizable, always, or into 64-bit pieces"},
	UniformIf: {"uniform-if", []string{"on", "off"},
		"whether an if with a uniform condition branches on SCC instead of masking EXEC"},
	Validate: {"validate", []string{"off", "on"},
		"check the IR after every pass, and what the back end makes of it"},
	Wave: {"wave", []string{"64", "32"},
		"lanes per wave"},
}

// A Set has a value for each option.
type Set [count]string

// Parse returns the defaults, with some options changed.
func Parse(changes map[string]string) (Set, error) {
	var set Set
	var names []string
	for id, o := range Table {
		set[id], names = o.Values[0], append(names, o.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		id, value := slices.Index(names, name), changes[name]
		if id < 0 {
			return set, fmt.Errorf("unknown option %q; %s", name, spelling.Suggest(name, names))
		}
		if known := Table[id].Values; !slices.Contains(known, value) {
			return set, fmt.Errorf("option %s has no value %q; %s", name, value, spelling.Suggest(value, known))
		}
		set[id] = value
	}
	return set, nil
}

// WaveSize returns the number of lanes in a wave.
func (s *Set) WaveSize() int {
	if s[Wave] == "32" {
		return 32
	}
	return 64
}
