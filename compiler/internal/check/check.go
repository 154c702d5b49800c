// Package check decides whether a shader was compiled correctly, by executing it.
//
// For each of a few seeds it compares the optimised IR with the unoptimised,
// within the error that inexact float rewrites are allowed, and the machine code
// with the optimised IR, bit for bit. docs/verify.md describes the method.
package check

import (
	"fmt"
	"iter"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/steer"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// An Executor runs machine code in a world, and leaves its writes there. It
// returns [device.ErrStepLimit] once it has executed stepLimit instructions. Any
// other error says that the code did something that the hardware forbids.
type Executor func(world *device.World, stepLimit int) (*device.Result, error)

// A Subject is a shader at each stage of its compilation. None of it is changed.
type Subject struct {
	Source *ir.Shader  // before optimisation
	Final  *ir.Shader  // after it
	Config *opt.Config // that led from one to the other
	// Machine may be nil, to check only the optimiser.
	Machine Executor
}

// Options control a check. The zero value is the default.
type Options struct {
	// Seeds lists the inputs to try. By default they count from zero.
	Seeds []uint64
	// StepLimit bounds the instructions in one run of the source.
	StepLimit int
}

const (
	// DefaultStepLimit is enough for a few thousand instructions in each of a
	// large workgroup's waves, or for long loops in one wave.
	DefaultStepLimit = 200_000
	// expansion is how many times the source's steps its translations may take.
	// A 64-bit division, the worst case, becomes a loop of about 2,000.
	expansion, maxExpansion = 20, 2000

	maxSeeds = 8 * device.Profiles
	// A seed below relaunchedSeeds names its nth other launch once n times that is added.
	relaunchedSeeds, relaunches = 100, 9
	// The seeds after steeredSeeds name the runs of the search for more blocks.
	steeredSeeds        = 1000
	stepsPerInstruction = 100
	patience            = 4
	// smallShader is the size below which compiling takes little less time.
	smallShader = 100
)

// A Report is what a check found.
type Report struct {
	verdict.Verdict
	// Results counts the outputs of each lane and the scalars left in memory,
	// over all seeds. Compared counts those that were known closely enough for a
	// mistake to show.
	Results, Compared int
	// Undefined says that the source's behaviour depended on an undefined value.
	Undefined bool
}

type checker struct {
	Subject
	stepLimit     int
	source, final *interp.Program
	covered       []bool
	report        Report
	finished      int  // seeds whose runs all ended
	steps         int  // of the source, over all seeds
	partlyKilled  bool // whether the last run discarded some fragments and kept others
}

func newChecker(s Subject, o Options) *checker {
	c := &checker{
		Subject: s, stepLimit: o.StepLimit,
		source: interp.Prepare(s.Source), final: interp.Prepare(s.Final), covered: make([]bool, len(s.Final.Blocks)),
	}
	if c.stepLimit == 0 {
		c.stepLimit = DefaultStepLimit
	}
	for _, b := range s.Final.Blocks {
		if b.Reachable {
			c.report.Blocks++
		}
	}
	return c
}

// Run checks a shader.
func Run(s Subject, o Options) Report {
	c := newChecker(s, o)
	for seed, world := range c.worlds(o.Seeds) {
		if m := c.try(world, c.limitFor(seed)); m != nil {
			m.Status, m.Seed, m.Blocks, m.BlocksRun = verdict.Miscompiled, seed, c.report.Blocks, c.report.BlocksRun
			c.report.Verdict = *m
			return c.report
		}
	}
	return c.conclude()
}

// worlds yields the inputs of some seeds. If there are none, it yields those of the
// default ones, and then steered ones for the blocks that have not been entered.
func (c *checker) worlds(seeds []uint64) iter.Seq2[uint64, *device.World] {
	return func(yield func(uint64, *device.World) bool) {
		chosen := slices.Values(seeds)
		if seeds == nil {
			chosen = c.defaultSeeds
		}
		for seed := range chosen {
			if !yield(seed, c.world(seed)) {
				return
			}
		}
		if seeds != nil || c.finished == 0 || c.report.BlocksRun == c.report.Blocks {
			return
		}
		for find := range c.search() {
			isNew := false
			for id, covered := range find.Covered {
				isNew = isNew || covered && !c.covered[id]
			}
			if isNew && !yield(steeredSeeds+uint64(find.Number), find.World) {
				return
			}
		}
	}
}

// search may take steps in proportion to the shader's size, as compiling takes time.
func (c *checker) search() iter.Seq[steer.Find] {
	return steer.Search(c.Final, c.final, stepsPerInstruction*max(c.Final.Size(), smallShader), c.stepLimit)
}

func (c *checker) world(seed uint64) *device.World {
	if seed > steeredSeeds {
		for find := range c.search() {
			if steeredSeeds+uint64(find.Number) == seed {
				return find.World
			}
		}
	}
	if seed >= relaunchedSeeds && seed < steeredSeeds {
		return device.New(&c.Source.Interface, seed%relaunchedSeeds).Relaunched(seed / relaunchedSeeds)
	}
	return device.New(&c.Source.Interface, seed)
}

// defaultSeeds yields a seed for each distribution, and more while no result
// has been compared, or while runs are cheap and a block has not been entered
// or the shader has a mode for denormals. Where lanes interfere, resources under
// which only some of them are discarded are rare, and get more launches.
func (c *checker) defaultSeeds(yield func(uint64) bool) {
	delicate := lanesInterfere(c.Source)
	for seed := range uint64(maxSeeds) {
		curious := c.report.BlocksRun < c.report.Blocks || c.Source.FlushDenormals|c.Source.KeepDenormals != 0
		wanted := !c.convinced() && c.steps < 4*c.stepLimit || curious && c.steps < c.stepLimit/20 || delicate && c.steps < c.stepLimit
		if seed >= uint64(device.Profiles) && !wanted || !yield(seed) {
			return
		}
		if !delicate || !c.partlyKilled {
			continue
		}
		for n := uint64(1); n <= relaunches && c.steps < c.stepLimit; n++ {
			if !yield(seed + n*relaunchedSeeds) {
				return
			}
		}
	}
}

// convinced reports whether a result has been compared, if the shader has any.
func (c *checker) convinced() bool {
	if c.report.Compared > 0 || c.finished == 0 {
		return c.report.Compared > 0
	}
	for v := range c.Final.Values() {
		if v.Op == ir.OpStoreOutput || v.Has(ir.Visible) && v.Space() != ir.SpaceShared {
			return false
		}
	}
	return c.report.Results == 0
}

func (c *checker) conclude() Report {
	r := c.report
	r.Status = verdict.NotChecked
	switch {
	case c.convinced():
		r.Status = verdict.Correct
	case c.finished == 0:
		r.Reason = fmt.Sprintf("no run ended within %d steps", c.stepLimit)
	case r.Results == 0:
		r.Reason = "no input made it write anything"
	case r.Undefined:
		r.Reason = "every result depends on an undefined value"
	default:
		r.Reason = "every result depends on rounding, a NaN or an infinity"
	}
	return r
}

// limitFor returns the step limit for the source on a seed. The search has already
// seen the optimised shader end on a steered one, so that is worth waiting for.
func (c *checker) limitFor(seed uint64) int {
	if seed > steeredSeeds {
		return patience * c.stepLimit
	}
	return c.stepLimit
}

// try runs everything in one world.
func (c *checker) try(world *device.World, stepLimit int) *verdict.Verdict {
	source, err := c.source.Run(world, interp.Options{StepLimit: stepLimit, Bound: true})
	c.steps += source.Steps
	c.partlyKilled = err == nil && killsSome(source)
	if err != nil {
		return nil
	}
	c.report.Undefined = c.report.Undefined || source.Undefined
	limit := min(expansion*c.stepLimit, maxExpansion*source.Steps)
	final, outcome := rerun(c.final, source, limit)
	if outcome.mismatch != nil {
		c.blame(outcome.mismatch, source, limit)
		return outcome.mismatch
	}
	if final == nil {
		return nil
	}
	if c.Machine != nil {
		world = world.Fresh()
		result, err := c.Machine(world, expansion*final.Steps+c.stepLimit)
		machine := compare(final, world, result, err)
		if machine.mismatch != nil {
			machine.mismatch.Pass = BackEnd
			return machine.mismatch
		}
		if err != nil {
			return nil
		}
		outcome.compared = min(outcome.compared, machine.compared)
	}
	c.finished++
	c.report.Results += outcome.results
	c.report.Compared += outcome.compared
	c.cover(final)
	return nil
}

// cover counts the blocks that a run of the optimised shader is the first to enter.
func (c *checker) cover(final *interp.Run) {
	for id, covered := range final.Covered {
		if covered && !c.covered[id] {
			c.covered[id] = true
			c.report.BlocksRun++
		}
	}
}

// rerun runs a program on the inputs of an earlier run, and compares the two.
// The new run is nil if it did not end.
func rerun(p *interp.Program, want *interp.Run, stepLimit int) (*interp.Run, comparison) {
	got, err := p.Run(want.World.Fresh(), interp.Options{StepLimit: stepLimit})
	outcome := compare(want, got.World, &got.Result, err)
	if err != nil {
		return nil, outcome
	}
	return got, outcome
}

// lanesInterfere reports whether one lane's discard can change another's result.
// That shows only under some patterns of lanes.
func lanesInterfere(s *ir.Shader) bool {
	kills, reads := false, false
	for v := range s.Values() {
		kills, reads = kills || v.IsKill(), reads || v.Has(ir.Subgroup) || v.Op == ir.OpQuadSwizzle
	}
	return kills && reads
}

// killsSome reports whether a run's first wave lost some of its lanes, but not all.
func killsSome(run *interp.Run) bool {
	left := run.Waves[0].Live
	return left != 0 && left != run.World.Workgroups[0][0].Live
}
