package worker

import (
	"hash/fnv"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// list compiles a shader and returns its assembly, and with passes the rest of
// its listing too.
func list(c *compiler.Compiler, s shader.Input, passes bool) Outcome {
	l := new(db.Listing)
	p, err := c.Trace(s, func(s *compiler.Step) {
		switch {
		case !passes:
		case s.Changed:
			h := fnv.New64a()
			h.Write([]byte(s.IR()))
			l.Steps = append(l.Steps, db.Step{Pass: s.Pass, Hash: h.Sum64(), Instructions: s.Instructions(), Pressure: s.Pressure()})
		default:
			same := l.Steps[len(l.Steps)-1]
			same.Pass = s.Pass
			l.Steps = append(l.Steps, same)
		}
	})
	o := outcomeOf(compiler.Outcome{Program: p, Err: err})
	if err != nil {
		return o
	}
	if o.Listing, l.Assembly = l, p.Listing(); passes {
		l.IR = p.IR()
		for _, f := range p.Fired {
			l.Fired = append(l.Fired, db.Firing{Name: f.Name, Times: f.Value, Shaders: 1})
		}
	}
	return o
}
