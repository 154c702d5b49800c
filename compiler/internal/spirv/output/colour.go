package output

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

const (
	// maxTargets is the number of colour attachments that the hardware has.
	maxTargets = 8
	alpha      = 3
	// smoothSamples is how many samples a smooth line is rasterised with.
	smoothSamples = 4
)

// colourSlot is outputSlot for a colour that is declared in a slot.
func (w *Writer) colourSlot(o *leaf, slot uint32) (first uint32, wanted uint8) {
	target := w.target(slot/4, o)
	if target.Mask == 0 {
		return 0, 0
	}
	// The second source of dual-source blending is exported as the next target.
	target.Location += min(o.Index, 1)
	if target.Location >= maxTargets {
		panic(fault.Limit.Errorf("colour output %d is past the last, %d", target.Location, maxTargets-1))
	}
	wanted = target.Mask >> (slot % 4)
	if wanted&o.written() != 0 && w.Shader.Target(target.Location) == nil {
		w.Shader.Targets = append(w.Shader.Targets, target)
		w.floatColours[target.Location] = o.typ.Kind == ir.Float
	}
	return 4*target.Location + slot%4, wanted
}

// target returns where an output at a location goes. Its mask is empty if nowhere.
func (w *Writer) target(location uint32, o *leaf) ir.Target {
	whole := ir.Target{Location: location, Format: ir.Format32(o.typ.Kind, 4), Mask: 0xf}
	switch {
	case w.Loose && o.typ.Kind == ir.Float:
		whole.Format = ir.FormatRGBA16F
		return whole
	case w.Loose || w.State.Epilog:
		return whole
	}
	target := w.attachment(location, o.Index != 0)
	if w.State.AlphaToCoverage && location == 0 && o.Index == 0 {
		if target.Mask == 0 {
			target.Format = whole.Format
		}
		target.Mask |= 1 << alpha
	}
	return target
}

// attachment returns what the pipeline's attachments take from a location, or
// from its second source.
func (w *Writer) attachment(location uint32, second bool) ir.Target {
	target, i := ir.Target{Location: location}, int(location)
	if w.State.Locations != nil {
		i = slices.Index(w.State.Locations, location)
	}
	if i < 0 || i >= len(w.State.Targets) {
		return target
	}
	given := w.State.Targets[i]
	if given.Format == 0 || second && (!given.Blend || given.IgnoresSecondSource) {
		return target
	}
	target.Format, target.Mask = ir.Format(given.Format), uint8(given.WriteMask&0xf)
	if channels, known := target.Format.Channels(); known {
		target.Mask &= 1<<channels.Count - 1
	}
	if target.Mask != 0 && given.Blend && !given.IgnoresAlpha {
		target.Mask |= 1 << alpha
	}
	return target
}

// finishAlphas does to the alphas of float colours what the hardware leaves to
// the shader.
func (w *Writer) finishAlphas(slots *[ir.NumSlots]*ir.Value) {
	for _, target := range w.Shader.Targets {
		a := &slots[4*target.Location+alpha]
		if !w.floatColours[target.Location] || target.Mask>>alpha == 0 {
			continue
		}
		if w.State.SmoothLines && *a != nil {
			*a = w.Mul(*a, w.lineCoverage())
		}
		if !w.State.AlphaToOne || w.State.Epilog {
			continue
		}
		if w.State.AlphaToCoverage && target.Location == 0 {
			slots[ir.SlotCoverageAlpha] = *a
		}
		*a = w.Float(ir.Word, 1)
	}
}

// lineCoverage returns how much of the pixel a smooth line covers, and 1 for any
// other primitive.
func (w *Writer) lineCoverage() *ir.Value {
	samples := w.Convert(ir.OpU2F, 32, w.Convert(ir.OpBitCount, 32, w.Sysval(ir.SampleMaskIn)))
	return w.Select(w.IsNonZero(w.Sysval(ir.SmoothLine)), w.Times(samples, 1.0/smoothSamples), w.Float(ir.Word, 1))
}
