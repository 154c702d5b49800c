package compiler

import (
	"cmp"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// Verify compiles a shader and runs it on the inputs that each seed gives, or
// on a few fixed ones if there is no seed. It fails as [Compiler.Compile] does.
func (c *Compiler) Verify(s shader.Input, seeds ...uint64) (*verdict.Verdict, error) {
	source, err := c.translate(s)
	if err != nil {
		return nil, failure(err)
	}
	p, err := c.finish(opt.Run(source.Clone(), c.config)[c.config], nil, nil)
	if err != nil {
		return nil, err
	}
	run := func(m *emu.Machine, seeds []uint64) check.Report {
		subject := check.Subject{Source: source, Final: p.final, Config: c.config, Machine: m.Run}
		return check.Run(subject, check.Options{Seeds: seeds})
	}
	machine := emu.New(&p.machine.Binary, p.final)
	r := run(machine, seeds)
	r.Executed, r.Skipped = machine.Fingerprints()
	if r.Pass == check.BackEnd {
		isWrong := func(b *isa.Binary) bool {
			return run(emu.New(b, p.final), []uint64{r.Seed}).Status == verdict.Miscompiled
		}
		r.Pass = cmp.Or(rdna.Blame(p.final, c.backEnd, isWrong), r.Pass)
	}
	return &r.Verdict, nil
}
