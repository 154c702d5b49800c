package compare

import (
	"errors"
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// Lookup returns the shader that has a name, or a unique part of one, as any
// format spells it. Reports print names through printed.
func (c *Comparison) Lookup(name string, printed func(string) string) (Pair, error) {
	p, err := shader.Lookup(pairs(c.Before.Results, c.After.Results), name, func(p Pair) []string {
		id := p.Shader().String()
		spellings := []string{printed(id), id}
		for _, r := range [...]*db.Result{p.Before, p.After} {
			if r != nil && r.Executable != "" {
				spellings = append(spellings, printed(ScriptName(r)))
			}
		}
		return spellings
	})
	if errors.Is(err, shader.ErrNoMatch) {
		err = fmt.Errorf("no shader of either run has %q in its name: `shaderstat report BEFORE AFTER --affected` lists some that changed", name)
	}
	return p, err
}

// ScriptName returns a shader's name as the fossil format has it. That has the
// short forms of report-fossil.py, and any other executable as its driver names it.
func ScriptName(r *db.Result) string {
	s := r.Shader
	if r.Executable != "" && !strings.EqualFold(r.Executable, s.Executable()) && !strings.EqualFold(r.Executable, s.Stage) {
		s.Stage = r.Executable
	}
	return s.String()
}
