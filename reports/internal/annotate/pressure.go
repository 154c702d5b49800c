package annotate

import (
	"slices"

	"github.com/shaderstat/shaderstat/internal/lines"
)

// Pressure is what a shader's registers hold, and what they cost.
type Pressure struct {
	lines.Occupancy
	Peak Peak
	// Unscheduled is set if the scheduler has raised the pressure, and less of it would
	// gain something. It is the peak before that, which alone decides the occupancy.
	Unscheduled *Peak
	// ToGainWave is how many live VGPRs must go for NextWaves. It is zero if there is no
	// wave to gain, or if they are few enough, and only their places keep them from fitting.
	ToGainWave int
	// ToStopSpilling is how many must go for the rest to fit in the registers.
	ToStopSpilling int
}

// A Peak is a point at which the most VGPRs are live.
type Peak struct {
	Stack  []*Line // as of an [Instruction]
	VGPRs  int
	Values []Value // the largest first
	// Instruction is its index in the code, if it is the peak of that.
	Instruction int
}

// A Value is what some VGPRs hold.
type Value struct {
	Name  string // empty for intermediate results
	Line  *Line  // that defines it
	VGPRs int
}

// newPressure also marks the peak in the lines and in the code.
func newPressure(p *lines.Profile, stacks [][]*Line, code []Instruction) Pressure {
	r := Pressure{Occupancy: p.Occupancy, Peak: newPeak(p.Peak, stacks)}
	raise(r.Peak.Stack, r.Peak.VGPRs)
	for _, v := range r.Peak.Values {
		v.Line.Held += v.VGPRs
	}
	r.Peak.Instruction = nearest(p)
	code[r.Peak.Instruction].Live = r.Peak.VGPRs

	needed := min(p.Peak.VGPRs, p.Unscheduled.VGPRs)
	r.ToStopSpilling = max(needed-r.Room, 0)
	if r.NextWaves > 0 {
		r.ToGainWave = max(needed+r.Reserved-r.NextVGPRs, 0)
	}
	if needed < p.Peak.VGPRs && r.ToGainWave+r.ToStopSpilling > 0 {
		r.Unscheduled = new(newPeak(p.Unscheduled, stacks))
	}
	return r
}

// nearest returns the instruction of the peak. That may have become the second half of
// another, or none at all, and is then stood for by the one with most VGPRs live.
func nearest(p *lines.Profile) (best int) {
	for i, in := range p.Code {
		if in.Live == p.Peak.VGPRs && in.Place == p.Peak.Place {
			return i
		}
		if in.Live > p.Code[best].Live {
			best = i
		}
	}
	return best
}

// newPeak joins the values that several calls of a function define.
func newPeak(p lines.Peak, stacks [][]*Line) Peak {
	peak := Peak{Stack: stacks[p.Place], VGPRs: p.VGPRs}
	for _, v := range p.Values {
		line := stacks[v.Place][0]
		i := slices.IndexFunc(peak.Values, func(w Value) bool { return w.Name == v.Name && w.Line == line })
		if i < 0 {
			i, peak.Values = len(peak.Values), append(peak.Values, Value{Name: v.Name, Line: line})
		}
		peak.Values[i].VGPRs += v.VGPRs
	}
	slices.SortStableFunc(peak.Values, func(a, b Value) int { return b.VGPRs - a.VGPRs })
	return peak
}
