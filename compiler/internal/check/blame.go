package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/rules"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// blame optimises the source again, and runs it after each pass until it
// disagrees with want.
func (c *checker) blame(m *verdict.Verdict, want *interp.Run, stepLimit int) {
	wrong := func(s *ir.Shader) bool {
		_, outcome := rerun(interp.Prepare(s), want, stepLimit)
		return outcome.mismatch != nil
	}
	var applied []*rules.Rule
	var earlier map[*rules.Rule]int
	opt.Trace(c.Source.Clone(), c.Config, func(p *opt.Pass, progress bool, r *opt.Result) {
		if !progress || m.Pass != "" {
			return
		}
		if wrong(r.Shader) {
			m.Pass = p.Name
			applied = slices.DeleteFunc(slices.Collect(maps.Keys(r.Rules)), func(rule *rules.Rule) bool { return r.Rules[rule] == earlier[rule] })
		}
		earlier = maps.Clone(r.Rules)
	})
	needed := slices.DeleteFunc(slices.Clone(applied), func(rule *rules.Rule) bool {
		config := c.Config.Without(rule)
		r := opt.Run(c.Source.Clone(), config)[config]
		return r.Err != nil || wrong(r.Shader)
	})
	if len(needed) > 0 {
		applied = needed
	}
	for _, rule := range applied {
		m.Rules = append(m.Rules, fmt.Sprintf("%s:%d: %s", rule.File, rule.Line, rule.Name))
	}
	slices.Sort(m.Rules)
}
