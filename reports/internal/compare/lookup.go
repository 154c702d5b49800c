package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
)

// Lookup returns the shader that has a name, or a unique part of one. It prefers
// a whole name, then whole components of one, so that "fs" is the stage even in
// an app called "offscreen". Reports print names through printed.
func (c *Comparison) Lookup(name string, printed func(string) string) (Pair, error) {
	const limit = 20
	for _, match := range []func(id string) bool{
		func(id string) bool { return id == name },
		func(id string) bool { return strings.Contains("/"+id+"/", "/"+name+"/") },
		func(id string) bool { return strings.Contains(id, name) },
	} {
		var found Pair
		var names []string
		for p := range pairs(c.Before.Results, c.After.Results) {
			id := p.Shader().String()
			inScript := func(r *db.Result) bool { return r != nil && r.Executable != "" && match(printed(ScriptName(r))) }
			if match(id) || match(printed(id)) || inScript(p.Before) || inScript(p.After) {
				found, names = p, append(names, printed(id))
			}
		}
		switch n := len(names); {
		case n == 1:
			return found, nil
		case n > 1:
			if slices.Sort(names); n > limit {
				names = append(names[:limit], fmt.Sprintf("and %d more", n-limit))
			}
			return Pair{}, fmt.Errorf("%d shaders have %q in their names; give a unique part of one:\n  %s", n, name, strings.Join(names, "\n  "))
		}
	}
	return Pair{}, fmt.Errorf("no shader of either run has %q in its name: `shaderstat report BEFORE AFTER --affected` lists some that changed", name)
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
