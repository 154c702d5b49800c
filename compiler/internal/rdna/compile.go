// Package rdna is the back end: it turns optimised IR into machine code for a
// target, and has that code measured. It is shaped after Mesa's ACO.
//
// Its input is what package opt leaves: scalar arithmetic in sizes that the
// hardware has, and no variables. This package only orders the phases. Those are
// in the packages below it, which have nothing in common but [mir].
package rdna

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/measure"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/asm"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/encoding"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/lower"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/regalloc"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/sched"
)

// The targets.
var (
	Navi21 = NewTarget(isa.Navi21)
	Navi31 = NewTarget(isa.Navi31)

	Targets = []*mir.Target{Navi21, Navi31}
)

// NewTarget returns a chip with the encoder of its generation.
func NewTarget(chip isa.Chip) *mir.Target {
	t := &mir.Target{Chip: chip}
	t.Encoder = encoding.Encoder{Chip: &t.Chip}
	return t
}

// A Phase is a step of the back end.
type Phase struct {
	Name, Doc string
	run       func(*mir.Program)
	// plain, if it is not nil, can take the place of run: it is correct, and no more.
	plain func(*mir.Program)
	// check, if it is not nil, looks for faults in what run has left.
	check func(*mir.Program) error
}

// Optional reports whether [Options.Disabled] may hold the phase.
func (p *Phase) Optional() bool { return p.plain != nil }

func skip(*mir.Program) {}

// Phases lists the steps in order. The first makes the program.
var Phases = [...]Phase{
	{"select", "choose instructions on temporaries", skip, nil, mir.Check},
	{"simplify", "remove and merge what selection made in vain", sched.Simplify, skip, nil},
	{"schedule", "move loads up, and fill stalls", sched.Schedule, sched.KeepOrder, mir.Check},
	{"spill", "bring the live values within the registers", regalloc.Spill, nil, nil},
	{"regalloc", "give each temporary its registers", regalloc.Allocate, nil, regalloc.Check},
	{"lower_pseudos", "expand copies, reductions and spills", lower.Pseudos, nil, nil},
	{"peephole", "remove scalar instructions that turned out idle", lower.Peephole, skip, nil},
	{"encodings", "give each instruction its shortest form", lower.ChooseEncodings, nil, nil},
	{"dual", "join pairs of vector instructions, in wave32 on RDNA3", lower.FormDuals, skip, nil},
	{"layout", "drop empty blocks, and add branches", lower.LayOut, nil, nil},
	{"waits", "wait for a load where it is used, and not at once", lower.InsertWaits, lower.WaitAtOnce, nil},
	{"hazards", "wait where RDNA3 would pass on a stale value", lower.GuardHazards, nil, nil},
	{"clauses", "mark runs of like loads", lower.FormClauses, nil, nil},
	{"delays", "tell RDNA3 which results an instruction would stall on", lower.InsertDelays, skip, nil},
	{"assemble", "write the bytes, with long jumps where needed", asm.Assemble, nil, nil},
}

// Options are the back end's choices. Equal ones give equal code.
type Options struct {
	Target *mir.Target
	// UniformIfs lets an if with a uniform condition branch on SCC.
	UniformIfs bool
	Disabled   [len(Phases)]bool
	// Validate turns what a phase's check finds into an internal fault.
	Validate bool
}

// A Result is a finished program, and its statistics.
type Result struct {
	*mir.Program
	Stats measure.Stats
}

// Listing returns the program as text that LLVM assembles to its code.
func (r *Result) Listing() string { return asm.Listing(r.Program) }

// An Observer is called after each phase. It must not change the program.
type Observer func(phase *Phase, p *mir.Program)

// Compile generates code for s, which it leaves unchanged. The observer may be nil.
func Compile(s *ir.Shader, o Options, observe Observer) (r *Result, err error) {
	defer fault.Catch(&err)
	p := isel.Select(s.Clone(), o.Target, o.UniformIfs)
	for i := range Phases {
		phase := &Phases[i]
		if o.Disabled[i] {
			phase.plain(p)
		} else {
			phase.run(p)
		}
		p.SettleOrigins()
		if o.Validate && phase.check != nil {
			if err := phase.check(p); err != nil {
				return nil, fault.Internal.Errorf("after %s: %v", phase.Name, err)
			}
		}
		if observe != nil {
			observe(phase, p)
		}
	}
	return &Result{p, measure.Measure(p.Decoded(), p.Counts)}, nil
}
