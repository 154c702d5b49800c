package compiler

import (
	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// The outcomes of [Compiler.Verify].
const (
	StatusOK          = "ok"
	StatusMiscompiled = "miscompiled"
	StatusNotChecked  = "not checked"
)

// A Verdict says whether a shader's code computes what its source says.
type Verdict struct {
	Status string
	// Reason says why the shader was not checked, or what went wrong if that
	// was not a value, such as a register read too early.
	Reason string
	// BlocksRun of the optimised shader's Blocks were run.
	Blocks, BlocksRun int

	// The rest describes a miscompile: the first wrong output, and the inputs
	// that show it.
	Output    string
	Lane      int // -1 for memory that no lane should have written
	Want, Got string
	Seed      uint64
	// Pass is the first pass at fault, or "the back end", and Rules are the rules
	// that it applied in that run.
	Pass  string
	Rules []string
}

// Verify compiles a shader and runs it on the inputs that each seed gives, or
// on a few fixed ones if there is no seed. It fails as [Compiler.Compile] does.
func (c *Compiler) Verify(s shader.Input, seeds ...uint64) (*Verdict, error) {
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
	v := &Verdict{Status: string(r.Verdict), Reason: r.Reason, Blocks: r.Blocks, BlocksRun: r.Covered}
	if m := r.Mismatch; m != nil {
		v.Reason, v.Output, v.Lane, v.Want, v.Got = m.Failure, m.Output, m.Lane, m.Want, m.Got
		v.Seed, v.Pass, v.Rules = m.Seed, m.Pass, m.Rules
	}
	return v, nil
}
