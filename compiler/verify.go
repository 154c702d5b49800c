package compiler

import (
	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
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
	p, err := c.finish(opt.Run(source.Clone(), c.config)[c.config], nil)
	if err != nil {
		return nil, err
	}
	machine := emu.New(&p.machine.Binary, p.final)
	r := check.Run(check.Subject{Source: source, Final: p.final, Config: c.config, Machine: machine.Run}, check.Options{Seeds: seeds})
	v := &verdict.Verdict{Status: verdict.Status(r.Verdict), Reason: r.Reason, Blocks: r.Blocks, BlocksRun: r.Covered}
	if m := r.Mismatch; m != nil {
		v.Reason, v.Output, v.Lane, v.Want, v.Got = m.Failure, m.Output, m.Lane, m.Want, m.Got
		v.Seed, v.Pass, v.Rules = m.Seed, m.Pass, m.Rules
	}
	return v, nil
}
