package opt

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/options"
	"github.com/shaderstat/shaderstat/compiler/internal/rules"
	"github.com/shaderstat/shaderstat/compiler/internal/spelling"
)

// A Config is what the passes are told. It does not change once made.
type Config struct {
	Options  options.Set
	disabled map[*Pass]bool
	rules    map[ruleKey]*activeRules
}

type ruleKey struct {
	set   string
	stage ir.Stage
}

// activeRules are the rules of one set whose clauses hold.
type activeRules struct {
	list      []*rules.Rule
	automaton func() *rules.Automaton
}

func newActiveRules(list []*rules.Rule) *activeRules {
	return &activeRules{list, sync.OnceValue(func() *rules.Automaton { return rules.Compile(list) })}
}

// NewConfig returns a configuration in which the named passes and rules are off,
// and extra rules are tried before the built-in ones.
func NewConfig(opts options.Set, disable []string, extra []*rules.Rule) (*Config, error) {
	builtin, err := builtinRules()
	if err != nil {
		return nil, err
	}
	c := &Config{Options: opts, disabled: map[*Pass]bool{}, rules: map[ruleKey]*activeRules{}}
	all := slices.Concat(extra, builtin)
	for _, name := range disable {
		if rule, isRule := strings.CutPrefix(name, "rule:"); isRule {
			if err := findRule(all, rule); err != nil {
				return nil, err
			}
		}
	}
	for _, p := range Passes() {
		c.disabled[p] = p.Optional && slices.Contains(disable, p.Name)
	}
	all = slices.DeleteFunc(all, func(r *rules.Rule) bool { return slices.Contains(disable, "rule:"+r.Name) })
	for stage := ir.Vertex; stage <= ir.Mesh; stage++ {
		for _, set := range vocabulary.Sets {
			inactive := func(r *rules.Rule) bool { return r.Set != set || !c.allows(r, stage) }
			c.rules[ruleKey{set, stage}] = newActiveRules(slices.DeleteFunc(slices.Clone(all), inactive))
		}
	}
	return c, nil
}

func findRule(all []*rules.Rule, name string) error {
	var names []string
	for _, r := range all {
		if r.Name == name {
			return nil
		}
		names = append(names, r.Name)
	}
	return fmt.Errorf("unknown rule %q; %s", name, spelling.Suggest(name, names))
}

func (c *Config) allows(r *rules.Rule, stage ir.Stage) bool {
	for _, clause := range r.When {
		value := stage.String()
		for id, o := range options.Table {
			if o.Name == clause.Key {
				value = c.Options[id]
			}
		}
		if !clause.Holds(value) {
			return false
		}
	}
	return true
}

// agrees reports whether a step does the same under c and d.
func (c *Config) agrees(d *Config, s step, stage ir.Stage) bool {
	for _, p := range s.passes {
		if c.disabled[p] != d.disabled[p] || !p.pick(c, stage).equal(p.pick(d, stage)) {
			return false
		}
	}
	return c.Options[options.Validate] == d.Options[options.Validate]
}

var vocabulary = func() rules.Vocabulary {
	v := rules.Vocabulary{Sets: []string{"early", "range", "late"}, Keys: map[string][]string{}}
	for stage := ir.Vertex; stage <= ir.Mesh; stage++ {
		v.Keys["stage"] = append(v.Keys["stage"], stage.String())
	}
	for _, o := range options.Table {
		v.Keys[o.Name] = o.Values
	}
	return v
}()

// ParseRules reads a rule file.
func ParseRules(name string, text []byte) ([]*rules.Rule, error) {
	return rules.Parse(name, text, vocabulary)
}

// SurveyRules reads a rule file, and says of each rule whether it loads.
func SurveyRules(name string, text []byte) []rules.Entry { return rules.Survey(name, text, vocabulary) }

// ParsePattern reads the left side of a rule.
func ParsePattern(text string) (*rules.Rule, error) { return rules.ParsePattern(text, vocabulary) }

//go:embed rules/*.rules
var ruleFiles embed.FS

var builtinRules = sync.OnceValues(func() (all []*rules.Rule, err error) {
	err = fs.WalkDir(ruleFiles, "rules", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := ruleFiles.ReadFile(path)
		if err != nil {
			return err
		}
		parsed, err := rules.ParseNative(path, text, vocabulary)
		all = append(all, parsed...)
		return err
	})
	return all, err
})

// Rules returns the names of those that some stage uses, in order.
func (c *Config) Rules() (names []string) {
	for _, active := range c.rules {
		for _, r := range active.list {
			names = append(names, r.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Without returns a configuration that differs from c by lacking a rule.
func (c *Config) Without(rule *rules.Rule) *Config {
	d := *c
	d.rules = make(map[ruleKey]*activeRules, len(c.rules))
	for key, active := range c.rules {
		d.rules[key] = newActiveRules(slices.DeleteFunc(slices.Clone(active.list), func(r *rules.Rule) bool { return r == rule }))
	}
	return &d
}
