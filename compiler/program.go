package compiler

import (
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/measure"
	"github.com/shaderstat/shaderstat/compiler/internal/opt"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna"
)

// A Program is a compiled shader.
type Program struct {
	// Code holds the instructions, and then any constant data.
	Code     []byte
	WaveSize int
	// Stats are the statistics of docs/statistics.md, by their short names
	// and in a fixed order.
	Stats []Count
	// Fired says how often each pass ("pass NAME") changed the shader and each
	// rule ("rule NAME") was applied, sorted by name.
	Fired []Count

	final   *ir.Shader
	machine *rdna.Result
	backEnd rdna.Options
}

// A Count is a named number.
type Count struct {
	Name  string
	Value int64
}

func newProgram(result *opt.Result, machine *rdna.Result, backEnd rdna.Options) *Program {
	return &Program{
		Code: machine.Code, WaveSize: machine.WaveSize, Stats: statistics(&machine.Stats, machine.Chip), Fired: fired(result),
		final: result.Shader, machine: machine, backEnd: backEnd,
	}
}

func statistics(s *measure.Stats, chip *isa.Chip) []Count {
	count := func(name string, n int) Count { return Count{name, int64(n)} }
	list := []Count{
		count("MaxWaves", s.MaxWaves), count("Instrs", s.Instrs), count("CodeSize", s.CodeSize),
		count("SGPRs", s.SGPRs), count("VGPRs", s.VGPRs), count("SpillSGPRs", s.SpillSGPRs), count("SpillVGPRs", s.SpillVGPRs),
		count("LDS", s.LDS), count("Scratch", s.Scratch), count("Latency", s.Latency), count("InvThroughput", s.InvThroughput),
		count("VClause", s.VClause), count("SClause", s.SClause), {"Hash", int64(s.Hash)},
		count("Copies", s.Copies), count("Branches", s.Branches), count("PreSGPRs", s.PreSGPRs), count("PreVGPRs", s.PreVGPRs),
		count("VALU", s.VALU), count("SALU", s.SALU), count("VMEM", s.VMEM), count("SMEM", s.SMEM),
		count("Spills", s.Spills), count("Fills", s.Fills), count("Loops", s.Loops),
	}
	if chip.Has(isa.VDual) {
		list = append(list, count("VOPD", s.VOPD))
	}
	return list
}

func fired(result *opt.Result) []Count {
	counts := make(map[string]int64, len(result.Passes)+len(result.Rules))
	for pass, n := range result.Passes {
		counts["pass "+pass.Name] = int64(n)
	}
	for rule, n := range result.Rules {
		counts["rule "+rule.Name] += int64(n)
	}
	list := make([]Count, 0, len(counts))
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		list = append(list, Count{name, counts[name]})
	}
	return list
}

// Listing returns the code as assembly that LLVM's assembler accepts.
func (p *Program) Listing() string { return p.machine.Listing() }

// IR returns the optimised intermediate representation as text.
func (p *Program) IR() string { return p.final.String() }
