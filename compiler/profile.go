package compiler

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/measure"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/internal/lines"
)

// WithLines returns a compiler that gives the same code, and follows the lines of the
// source for [Program.Profile].
func (c *Compiler) WithLines() *Compiler {
	return &Compiler{c.config, c.backEnd, &linker{hardware: c.linker.hardware, lines: true}}
}

// Profile says what each line of the source costs. It is empty unless the module has
// lines, and the compiler is one that [Compiler.WithLines] returned.
func (p *Program) Profile() *lines.Profile {
	m, source := p.machine.Program, p.final.Source
	if source == nil || len(source.Lines) == int(ir.FirstLine) {
		return new(lines.Profile)
	}
	profile := &lines.Profile{
		Places: make([]lines.Place, lines.FirstLine), Latency: p.machine.Stats.Latency,
		Peak: peakOf(m, m.Peak), Unscheduled: peakOf(m, m.Unscheduled), Occupancy: occupancy(m),
	}
	for _, f := range source.Files {
		profile.Files = append(profile.Files, lines.File(f))
	}
	for _, l := range source.Lines[ir.FirstLine:] {
		profile.Places = append(profile.Places, lines.Place{File: l.File, Line: l.Number, Caller: placeOf(l.Caller)})
	}
	cycles := measure.Cycles(m.Decoded())
	for i, b := range m.Blocks {
		for k, in := range b.Instrs {
			profile.Code = append(profile.Code, lines.Instruction{Place: placeOf(in.Origin.Place), Cycles: cycles[i][k], Live: int(in.Origin.Live)})
		}
	}
	return profile
}

// placeOf returns a place's number in a profile, where what is unplaced has no line.
func placeOf(p ir.Place) int { return int(max(p, ir.NoLine) - ir.NoLine) }

// peakOf joins the parts that have one name and place, and puts the largest first.
func peakOf(m *mir.Program, peak mir.Peak) lines.Peak {
	var values []lines.Value
	for _, part := range peak.Parts {
		v := lines.Value{Name: m.Interface.Source.Names[part.Name], Place: placeOf(part.Place)}
		if v.Name == "" && part.Argument != nil {
			v.Name = argumentName(m.Args, part.Argument.Reg)
		}
		i := slices.IndexFunc(values, func(w lines.Value) bool { return w.Name == v.Name && w.Place == v.Place })
		if i < 0 {
			i, values = len(values), append(values, v)
		}
		values[i].VGPRs += part.Size
	}
	slices.SortStableFunc(values, func(a, b lines.Value) int { return cmp.Or(b.VGPRs-a.VGPRs, a.Place-b.Place) })
	return lines.Peak{Place: placeOf(peak.Place), VGPRs: int(peak.Live), Values: values}
}

// argumentName returns that of the system value that arrives in a VGPR, if one does.
func argumentName(args []isa.Arg, r isa.Reg) string {
	var nearest isa.Arg
	for _, a := range args {
		if a.Reg <= r && a.Reg > nearest.Reg {
			nearest = a
		}
	}
	if nearest.Kind != isa.ArgSysval {
		return ""
	}
	return ir.Sysval(nearest.Index).String()
}

func occupancy(m *mir.Program) lines.Occupancy {
	o := lines.Occupancy{
		WaveSize: m.WaveSize, VGPRs: m.VGPRs, Reserved: m.LaneTemps + m.SpillVGPRs, Room: m.Limit(mir.VGPR),
		Waves: m.Waves(m.VGPRs), Slots: m.Target.WaveSlots,
	}
	if m.Waves(1) > o.Waves {
		o.NextVGPRs = m.Target.VGPRsFor(o.Waves+1, m.WaveSize)
		o.NextWaves = m.Waves(o.NextVGPRs)
	}
	return o
}
