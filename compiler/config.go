package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/options"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/compiler/internal/rules"
	"github.com/shaderstat/shaderstat/compiler/internal/spelling"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
)

// Config selects the compiler's behaviour. The zero Config is the default.
type Config struct {
	Options map[string]string // by the names that [Options] lists
	Disable []string          // optional passes to leave out, by the names that [Passes] lists, and rules as rule:NAME
	Rules   []RuleFile        // algebraic rules, tried before the built-in ones
}

func (c Config) target() *mir.Target { return targetNamed(c.Options[options.Table[options.Chip].Name]) }

// targetNamed returns the default for a chip that is unknown, which [New] refuses.
func targetNamed(name string) *mir.Target {
	i := slices.IndexFunc(rdna.Targets, func(t *mir.Target) bool { return t.Name == name })
	return rdna.Targets[max(i, 0)]
}

// Chip names the target, as the heading of a commit-message block does.
func (c Config) Chip() string { return c.target().Heading }

// An Option is a choice that a [Config] can make.
type Option struct {
	Name    string
	Default string
	Values  []string
	Doc     string
}

// Options lists the compiler's options.
func Options() (list []Option) {
	for _, o := range options.Table {
		list = append(list, Option{o.Name, o.Values[0], slices.Clone(o.Values), o.Doc})
	}
	return list
}

// A Pass is a step of the optimiser, or a phase of the back end.
type Pass struct {
	Name     string
	Optional bool // whether [Config.Disable] may name it
	Doc      string
}

// Passes lists the passes in the order of their first run.
func Passes() (list []Pass) {
	for _, p := range opt.Passes() {
		list = append(list, Pass{p.Name, p.Optional, p.Doc})
	}
	for _, p := range rdna.Phases {
		list = append(list, Pass{p.Name, p.Optional(), "back end: " + p.Doc})
	}
	return list
}

// New checks a configuration and parses its rule files. An unknown option,
// value, pass or rule is an error that suggests the nearest known one.
func New(c Config) (*Compiler, error) {
	set, err := options.Parse(c.Options)
	if err != nil {
		return nil, err
	}
	var extra []*rules.Rule
	for _, file := range c.Rules {
		parsed, err := opt.ParseRules(file.Name, file.Text)
		if err != nil {
			return nil, err
		}
		extra = append(extra, parsed...)
	}
	backEnd := rdna.Options{Target: c.target(), UniformIfs: set[options.UniformIf] == "on", Validate: set[options.Validate] == "on"}
	var disable []string
	for _, name := range c.Disable {
		if err := canDisable(name); err != nil {
			return nil, err
		}
		if i := phaseIndex(name); i >= 0 {
			backEnd.Disabled[i] = true
		} else {
			disable = append(disable, name)
		}
	}
	config, err := opt.NewConfig(set, disable, extra)
	if err != nil {
		return nil, err
	}
	hardware := spirv.Hardware{WaveSize: set.WaveSize(), Features: backEnd.Target.Features}
	return &Compiler{config, backEnd, &linker{hardware: hardware}}, nil
}

// phaseIndex returns that of a phase of the back end, or -1.
func phaseIndex(name string) int {
	return slices.IndexFunc(rdna.Phases[:], func(p rdna.Phase) bool { return p.Name == name })
}

// canDisable says why a name is not that of an optional pass. It leaves rules to
// the optimiser.
func canDisable(name string) error {
	if strings.HasPrefix(name, "rule:") {
		return nil
	}
	var names []string
	for _, p := range Passes() {
		switch {
		case p.Name == name && p.Optional:
			return nil
		case p.Name == name:
			return fmt.Errorf("pass %s cannot be switched off: code generation needs it", name)
		}
		names = append(names, p.Name)
	}
	return fmt.Errorf("unknown pass %q; %s", name, spelling.Suggest(name, names))
}
