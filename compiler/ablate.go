package compiler

import (
	"slices"
	"time"

	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A Part is a kind of thing that a configuration can leave out.
type Part string

// The parts.
const (
	PartPass Part = "pass"
	PartRule Part = "rule"
)

// disabling returns what [Config.Disable] has to leave one out.
func (p Part) disabling(name string) string {
	if p == PartRule {
		return "rule:" + name
	}
	return name
}

// An Ablator compiles a shader without each pass or rule in turn. It is not safe
// for concurrent use.
type Ablator struct {
	config Config
	part   Part
	whole  *Compiler
	// Names lists the passes or rules that can be left out.
	Names   []string
	without map[string]*Compiler
}

// NewAblator fails as [New] does.
func NewAblator(c Config, part Part) (*Ablator, error) {
	whole, err := New(c)
	if err != nil {
		return nil, err
	}
	a := &Ablator{config: c, part: part, whole: whole, without: map[string]*Compiler{}}
	if part == PartRule {
		a.Names = whole.config.Rules()
	}
	for _, p := range Passes() {
		if part == PartPass && p.Optional && !slices.Contains(c.Disable, p.Name) {
			a.Names = append(a.Names, p.Name)
		}
	}
	return a, nil
}

// An Ablation is what became of a shader.
type Ablation struct {
	Whole Outcome
	// Without has an outcome for each name that did something to the shader. The
	// others would change nothing, and are not tried.
	Without map[string]Outcome
	// Time has what each name took, of the Total for the shader.
	Time  map[string]time.Duration
	Total time.Duration
}

// Ablate runs the front end once, and the rest once for all that agree in it.
func (a *Ablator) Ablate(s shader.Input) (result Ablation) {
	result.Whole, result.Time, result.Total = a.profile(s)
	if result.Whole.Err != nil {
		return result
	}
	compilers, names := []*Compiler{a.whole}, []string{""}
	for _, name := range a.Names {
		fired := slices.ContainsFunc(result.Whole.Program.Fired, func(c Count) bool { return c.Name == string(a.part)+" "+name })
		if fired || a.part == PartPass && phaseIndex(name) >= 0 {
			compilers, names = append(compilers, a.compilerWithout(name)), append(names, name)
		}
	}
	result.Without = map[string]Outcome{}
	for i, o := range CompileEach(s, compilers...)[1:] {
		result.Without[names[i+1]] = o
	}
	return result
}

func (a *Ablator) compilerWithout(name string) *Compiler {
	if a.without[name] == nil {
		c := a.config
		c.Disable = append(slices.Clone(c.Disable), a.part.disabling(name))
		a.without[name], _ = New(c) // the whole configuration was accepted, and has the name
	}
	return a.without[name]
}

// profile compiles a shader, and times that.
func (a *Ablator) profile(s shader.Input) (o Outcome, spent map[string]time.Duration, total time.Duration) {
	start := time.Now()
	code, err := a.whole.translate(s)
	if err != nil {
		return Outcome{Err: failure(err)}, nil, 0
	}
	result, profile := opt.Profiled(code, a.whole.config)
	spent, last := map[string]time.Duration{}, time.Now()
	o.Program, o.Err = a.whole.finish(result, nil, func(phase *rdna.Phase, _ *mir.Program) {
		if a.part == PartPass {
			spent[phase.Name] = time.Since(last)
		}
		last = time.Now()
	})
	for pass, d := range profile.Passes {
		if a.part == PartPass {
			spent[pass.Name] = d
		}
	}
	for rule, d := range profile.Rules {
		if a.part == PartRule {
			spent[rule.Name] += d
		}
	}
	return o, spent, time.Since(start)
}
