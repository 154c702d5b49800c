package opt

import (
	"maps"
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/options"
	"github.com/shaderstat/shaderstat/compiler/internal/rules"
)

// A Result is an optimised shader, or why there is none. Configurations that
// agree throughout share one.
type Result struct {
	Shader *ir.Shader
	Passes map[*Pass]int       // how often each made progress
	Rules  map[*rules.Rule]int // how often each was applied
	Err    error
}

// An Observer is called after each run of a pass. It must not change the result.
type Observer func(p *Pass, progress bool, r *Result)

// A runner takes a shader through the pipeline.
type runner struct {
	context
	*Config
	result  *Result
	observe Observer
	// compacted is how many values there were when IDs were last dense.
	compacted int
	// idle has the passes that have found nothing in the shader as it is now.
	idle map[*Pass]bool
}

func newRunner(s *ir.Shader, config *Config) *runner {
	result := &Result{Shader: s, Passes: map[*Pass]int{}, Rules: map[*rules.Rule]int{}}
	return &runner{context: context{Shader: s, applied: result.Rules}, Config: config, result: result, compacted: s.NumValues(), idle: map[*Pass]bool{}}
}

// Run optimises s under each configuration, and consumes it. The steps before
// the first in which two configurations differ are run once.
func Run(s *ir.Shader, configs ...*Config) map[*Config]*Result {
	results := make(map[*Config]*Result, len(configs))
	newRunner(s, configs[0]).runShared(pipeline, configs, results)
	return results
}

// Trace is [Run] for one configuration, with an observer.
func Trace(s *ir.Shader, config *Config, observe Observer) *Result {
	c := newRunner(s, config)
	c.observe = observe
	c.runShared(pipeline, []*Config{config}, map[*Config]*Result{})
	return c.result
}

// A Profile has the time that each pass and each rule took. A pass's includes
// that of its rules.
type Profile struct {
	Passes map[*Pass]time.Duration
	Rules  map[*rules.Rule]time.Duration
}

// Profiled is [Run] for one configuration, with a clock.
func Profiled(s *ir.Shader, config *Config) (*Result, Profile) {
	profile := Profile{map[*Pass]time.Duration{}, map[*rules.Rule]time.Duration{}}
	c, last := newRunner(s, config), time.Now()
	c.spent = profile.Rules
	c.observe = func(p *Pass, _ bool, _ *Result) {
		profile.Passes[p] += time.Since(last)
		last = time.Now()
	}
	c.runShared(pipeline, []*Config{config}, map[*Config]*Result{})
	return c.result, profile
}

func (c *runner) runShared(steps []step, configs []*Config, results map[*Config]*Result) {
	for ; len(steps) > 0 && c.result.Err == nil; steps = steps[1:] {
		differs := func(d *Config) bool { return !c.agrees(d, steps[0], c.Stage) }
		if slices.ContainsFunc(configs, differs) {
			others := slices.DeleteFunc(slices.Clone(configs), func(d *Config) bool { return !differs(d) })
			configs = slices.DeleteFunc(slices.Clone(configs), differs)
			fork := newRunner(c.Clone(), others[0])
			maps.Copy(fork.result.Passes, c.result.Passes)
			maps.Copy(fork.result.Rules, c.result.Rules)
			fork.runShared(steps, others, results)
		}
		c.result.Err = c.runStep(steps[0])
	}
	for _, config := range configs {
		results[config] = c.result
	}
}

// maxRounds is far more than real shaders need: each round unrolls one level
// of loops, and most settle in three.
const maxRounds = 200

func (c *runner) runStep(s step) (err error) {
	defer fault.Catch(&err)
	if !s.repeat {
		c.compact()
		for _, p := range s.passes {
			c.runPass(p)
		}
		return nil
	}
	var settled map[*rules.Rule]int
	for i, idle := 0, 0; idle < len(s.passes); i++ {
		if i%len(s.passes) == 0 {
			c.compact()
		}
		idle++
		if c.runPass(s.passes[i%len(s.passes)]) {
			idle = 0
		}
		switch i / len(s.passes) {
		case maxRounds / 2:
			settled = maps.Clone(c.result.Rules)
		case maxRounds:
			panic(c.unsettled(settled))
		}
	}
	return nil
}

// compact makes value IDs dense again once the shader has made many more, since
// each pass sizes its tables by them.
func (c *runner) compact() {
	if c.NumValues() > c.compacted*3/2 {
		c.Renumber()
		c.compacted = c.NumValues()
	}
}

func (c *runner) runPass(p *Pass) bool {
	if c.disabled[p] || p.movesCode && c.Unoptimised {
		return false
	}
	// Most runs of most passes find nothing, and it can often be told beforehand.
	hopeless := c.idle[p] || len(p.ops) > 0 && !slices.ContainsFunc(p.ops, c.MayHave)
	validate := c.Options[options.Validate] == "on"
	progress := (!hopeless || validate) && p.run(&c.context, p.pick(c.Config, c.Stage))
	c.idle[p] = true
	if progress {
		c.result.Passes[p]++
		clear(c.idle)
	}
	if validate {
		if err := c.Validate(); err != nil {
			panic(fault.Internal.Errorf("invalid IR after pass %s: %v", p.Name, err))
		} else if hopeless && progress {
			panic(fault.Internal.Errorf("pass %s made progress where it is usually skipped", p.Name))
		}
	}
	if c.observe != nil {
		c.observe(p, progress, c.result)
	}
	return progress
}

// ToSSA replaces the variables of s with values as far as it can, and returns s.
func ToSSA(s *ir.Shader) *ir.Shader {
	c := &context{Shader: s}
	for _, run := range []func(*context) bool{varsToSSA, simplifyPhis, copyProp, dce} {
		run(c)
	}
	return s
}
