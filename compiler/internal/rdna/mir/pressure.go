package mir

import (
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Peak is the instruction at which the most VGPRs are live.
type Peak struct {
	Origin
	Parts []Part
}

// A Part is some VGPRs that hold one value.
type Part struct {
	ir.Origin
	Size int
	// Argument is what the wave was launched with in them, or nil.
	Argument *Operand
}

// NotePressure sets Live in every origin, and returns the peak. Of equal ones it takes
// the first that is a real instruction with a line. It needs liveness, and does nothing
// for a shader that has no source.
func (p *Program) NotePressure() Peak {
	if p.Interface.Source == nil {
		return Peak{}
	}
	var peak *Instr
	var home *Block
	var live Demand
	for _, b := range p.Blocks {
		// A block that no lane enters leaves the VGPRs as they are.
		hasLanes := b.Index == 0 || len(b.Preds[VGPR]) > 0
		if hasLanes {
			live = p.DemandOf(b.LiveIn)
		}
		for _, in := range b.Instrs {
			var during Demand
			during, live = in.Step(live)
			in.Origin.Live = uint16(during[VGPR])
			if peak == nil || hasLanes && outranks(in, peak) {
				peak, home = in, b
			}
		}
		b.End.Live = uint16(live[VGPR])
	}
	return Peak{peak.Origin, p.partsOf(p.liveAt(home, peak))}
}

func outranks(in, other *Instr) bool {
	return in.Origin.Live > other.Origin.Live || in.Origin.Live == other.Origin.Live && isShown(in) && !isShown(other)
}

func isShown(in *Instr) bool {
	return in.Origin.Place >= ir.FirstLine && !in.IsPhi() && in.Op != OpSplit && in.Op != OpVector
}

// liveAt returns the temporaries in VGPRs that [Instr.Step] counts for an instruction of b.
func (p *Program) liveAt(b *Block, at *Instr) []Temp {
	live := map[Temp]bool{}
	for _, t := range b.LiveIn {
		live[t] = true
	}
	inVGPRs := func() []Temp {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(live)), func(t Temp) bool { return p.Classes[t].Bank != VGPR })
	}
	for _, in := range b.Instrs[:slices.Index(b.Instrs, at)] {
		removeKilled(live, in.Args)
		addTemps(live, in.Defs)
		removeKilled(live, in.Defs)
	}
	before := inVGPRs()
	if p.DemandOf(before)[VGPR] == int(at.Origin.Live) {
		return before
	}
	if !at.Has(FlagEarlyDefs | FlagNoHelpers) {
		removeKilled(live, at.Args)
	}
	addTemps(live, at.Defs)
	return inVGPRs()
}

func addTemps(set map[Temp]bool, operands []Operand) {
	for _, o := range operands {
		if o.IsTemp() {
			set[o.Temp] = true
		}
	}
}

func removeKilled(set map[Temp]bool, operands []Operand) {
	for _, o := range operands {
		if o.Kill {
			delete(set, o.Temp)
		}
	}
}

// partsOf says what some temporaries hold.
func (p *Program) partsOf(temps []Temp) (parts []Part) {
	definitions := make([]*Instr, len(p.Classes))
	for _, b := range p.Blocks {
		for _, in := range b.Instrs {
			for _, def := range in.Defs {
				definitions[def.Temp] = in
			}
		}
	}
	for _, t := range temps {
		def := definitions[t]
		if p.Held[t] != 0 || def.Op != OpVector || len(def.Args) != int(p.Classes[t].Size) {
			parts = append(parts, p.partOf(t, definitions))
			continue
		}
		for _, word := range def.Args {
			part := Part{Origin: ir.Origin{Place: def.Origin.Place}}
			if word.IsTemp() && word.Bank == VGPR {
				part = p.partOf(word.Temp, definitions)
			}
			part.Size = 1
			parts = append(parts, part)
		}
	}
	return parts
}

func (p *Program) partOf(t Temp, definitions []*Instr) Part {
	def := definitions[t]
	part := Part{Origin: ir.Origin{Place: def.Origin.Place, Name: p.Held[t]}, Size: int(p.Classes[t].Size)}
	if def.Op == OpStart {
		part.Argument = &def.Defs[slices.IndexFunc(def.Defs, func(o Operand) bool { return o.Temp == t })]
	}
	if def.IsPhi() && part.Name != 0 {
		part.Place = p.assignment(def, part.Name, definitions, maxPhiDepth)
	}
	return part
}

// maxPhiDepth bounds the search for an assignment, which a loop would make endless.
const maxPhiDepth = 8

// assignment returns the place of the last assignment to a variable that reaches its
// phi, or else that of the phi's construct.
func (p *Program) assignment(phi *Instr, name ir.Name, definitions []*Instr, depth int) ir.Place {
	for _, o := range slices.Backward(phi.Args) {
		switch def := definitions[o.Temp]; {
		case !o.IsTemp() || p.Held[o.Temp] != name:
		case !def.IsPhi():
			return def.Origin.Place
		case depth > 0:
			return p.assignment(def, name, definitions, depth-1)
		}
	}
	return phi.Origin.Place
}
