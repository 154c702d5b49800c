package rdna

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// Blame names the phase at fault for a shader whose code is wrong, or returns ""
// if it cannot tell. That is the first whose check fails, or else the last without
// which the code is right: leaving out an earlier one may only hide the fault.
func Blame(s *ir.Shader, o Options, isWrong func(*isa.Binary) bool) (name string) {
	o.Validate = false
	_, err := Compile(s, o, func(phase *Phase, p *mir.Program) {
		if name == "" && phase.check != nil && phase.check(p) != nil {
			name = phase.Name
		}
	})
	if err != nil || name != "" {
		return name
	}
	for i, phase := range slices.Backward(Phases[:]) {
		if !phase.Optional() || o.Disabled[i] {
			continue
		}
		without := o
		without.Disabled[i] = true
		r, err := Compile(s, without, nil)
		if err == nil && !isWrong(&r.Binary) {
			return phase.Name
		}
	}
	return ""
}
