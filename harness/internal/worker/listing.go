package worker

import (
	"hash/fnv"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// list compiles a shader for its assembly.
func list(c *compiler.Compiler, s shader.Input) Outcome {
	p, err := c.WithLines().Compile(s)
	o := outcomeOf(compiler.Outcome{Program: p, Err: err})
	if err == nil {
		o.Listing = &db.Listing{Assembly: p.Listing(), Profile: p.Profile()}
	}
	return o
}

// trace compiles a shader for its whole listing.
func trace(c *compiler.Compiler, s shader.Input) Outcome {
	var steps, phases []db.Step
	var last db.Step
	p, err := c.WithLines().Trace(s, func(s *compiler.Step) {
		if s.Changed {
			h := fnv.New64a()
			h.Write([]byte(s.Code.String()))
			last = db.Step{Hash: h.Sum64(), Instructions: s.Code.Size(), Pressure: s.Code.Pressure()}
		}
		last.Pass = s.Pass
		if s.BackEnd {
			phases = append(phases, last)
		} else {
			steps = append(steps, last)
		}
	})
	o := outcomeOf(compiler.Outcome{Program: p, Err: err})
	if err != nil {
		return o
	}
	o.Listing = &db.Listing{Assembly: p.Listing(), IR: p.IR(), Steps: steps, Phases: phases, Profile: p.Profile()}
	for _, f := range p.Fired {
		o.Listing.Fired = append(o.Listing.Fired, db.Firing{Name: f.Name, Times: f.Value, Shaders: 1})
	}
	return o
}
