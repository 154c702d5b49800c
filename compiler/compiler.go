// Package compiler turns SPIR-V into RDNA2 or RDNA3 machine code, measures that code, and
// checks it by running it.
//
// Compilation is deterministic: the same shader and configuration give the
// same bytes. Input is not trusted, and what cannot be translated is returned
// as a [*Failure]. A panic is a bug in a pass, and is not recovered.
package compiler

import (
	"errors"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A Compiler compiles shaders under one configuration. It is safe for
// concurrent use.
type Compiler struct {
	config  *opt.Config
	backEnd rdna.Options
	linker  *linker
}

// Compile compiles one shader. The error is always a [*Failure].
func (c *Compiler) Compile(s shader.Input) (*Program, error) {
	out := CompileEach(s, c)[0]
	return out.Program, out.Err
}

// An Outcome is what [Compiler.Compile] would return.
type Outcome struct {
	Program *Program
	Err     error
}

// CompileEach compiles a shader with each compiler, doing once the work that
// their configurations share.
func CompileEach(s shader.Input, compilers ...*Compiler) []Outcome {
	outcomes := make([]Outcome, len(compilers))
	for first, leader := range compilers {
		front := leader.frontEnd(s)
		if outcomes[first] != (Outcome{}) {
			continue
		}
		var configs []*opt.Config
		for _, c := range compilers {
			if c.frontEnd(s) == front {
				configs = append(configs, c.config)
			}
		}
		code, err := leader.translate(s)
		var results map[*opt.Config]*opt.Result
		if err == nil {
			results = opt.Run(code, configs...)
		}
		var earlier []*Program
		for i, c := range compilers {
			switch {
			case c.frontEnd(s) != front:
			case err != nil:
				outcomes[i].Err = failure(err)
			default:
				outcomes[i].Program, outcomes[i].Err = c.finish(results[c.config], earlier, nil)
				if outcomes[i].Err == nil {
					earlier = append(earlier, outcomes[i].Program)
				}
			}
		}
	}
	return outcomes
}

// finish generates code for an optimised shader, unless an earlier program
// already has that code. Most changes to a pass leave most shaders alone.
func (c *Compiler) finish(result *opt.Result, earlier []*Program, observe rdna.Observer) (*Program, error) {
	if result.Err != nil {
		return nil, failure(result.Err)
	}
	for _, p := range earlier {
		if p.backEnd == c.backEnd && result.Shader.Source == nil && ir.Equal(p.final, result.Shader) {
			return newProgram(result, p.machine, p.backEnd), nil
		}
	}
	result.Shader.AdoptUnlined()
	machine, err := rdna.Compile(result.Shader, c.backEnd, observe)
	if err != nil {
		return nil, failure(err)
	}
	return newProgram(result, machine, c.backEnd), nil
}

// A Failure says why a shader has no code.
type Failure struct {
	// Kind is "invalid" for a malformed module, "unsupported" for a feature
	// that the compiler lacks, "limit" for input past a stated limit,
	// "unreadable" for missing state, and "internal" for a fault that the compiler found in its own work.
	Kind   string
	Detail string
}

func (f *Failure) Error() string { return f.Kind + ": " + f.Detail }

func failure(err error) *Failure {
	if f, ok := errors.AsType[*fault.Error](err); ok {
		return &Failure{string(f.Kind), f.Detail}
	}
	return &Failure{string(fault.Internal), err.Error()}
}
