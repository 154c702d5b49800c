package opt

import (
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/options"
	"github.com/shaderstat/shaderstat/compiler/internal/rules"
)

// A Pass is one transformation.
type Pass struct {
	Name     string
	Optional bool // a configuration may switch it off
	Doc      string
	// A pass cannot see the configuration, but only the setting that pick takes
	// from it. So configurations can share a step whenever their settings are equal.
	pick func(*Config, ir.Stage) setting
	run  func(*context, setting) bool
	// ops, if it is not empty, lists operations without which run does nothing.
	ops []ir.Op
	// movesCode marks a pass that moves or merges code. As in RADV, those are left
	// out where a pipeline asks not to be optimised.
	movesCode bool
}

// A setting is the value of a pass's option, or its rules.
type setting struct {
	value string
	rules *activeRules
}

func (s setting) equal(t setting) bool {
	return s.value == t.value && (s.rules == t.rules || slices.Equal(s.rules.list, t.rules.list))
}

// A context is what a pass works on.
type context struct {
	*ir.Shader
	applied map[*rules.Rule]int
	// room is for a pass to use while it runs, so that each run makes no garbage of it.
	room  []*ir.Value
	spent map[*rules.Rule]time.Duration // nil unless the rules are timed
}

func required(name string, run func(*context) bool, doc string) *Pass {
	return &Pass{
		Name: name, Doc: doc,
		pick: func(*Config, ir.Stage) setting { return setting{} },
		run:  func(c *context, _ setting) bool { return run(c) },
	}
}

func optional(name string, run func(*context) bool, doc string) *Pass {
	p := required(name, run, doc)
	p.Optional = true
	return p
}

// tunable returns an optional pass that is given the value of an option.
func tunable(name string, run func(c *context, value string) bool, option options.ID, doc string) *Pass {
	return &Pass{
		Name: name, Optional: true, Doc: doc,
		pick: func(c *Config, _ ir.Stage) setting { return setting{value: c.Options[option]} },
		run:  func(c *context, s setting) bool { return run(c, s.value) },
	}
}

// ruleSet returns an optional pass that applies a set of rules.
func ruleSet(name, set, doc string) *Pass {
	return &Pass{
		Name: name, Optional: true, Doc: doc,
		pick: func(c *Config, stage ir.Stage) setting { return setting{rules: c.rules[ruleKey{set, stage}]} },
		run:  func(c *context, s setting) bool { return algebraic(c, s.rules.automaton()) },
	}
}

func (p *Pass) on(ops ...ir.Op) *Pass {
	p.ops = ops
	return p
}

func (p *Pass) thorough() *Pass {
	p.movesCode = true
	return p
}
