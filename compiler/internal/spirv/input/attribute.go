package input

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// attribute reads n components of a vertex input. One that the pipeline lacks
// has no format, and so no channels: the code does not depend on the attributes.
func (r *Reader) attribute(slot uint32, kind ir.Kind, n int) *ir.Value {
	if r.Shader.Input(slot/4) == nil {
		r.Shader.Inputs = append(r.Shader.Inputs, r.describeAttribute(slot/4, kind))
	}
	return r.Emit(ir.OpLoadInput, ir.Word.Vector(n), ir.Attr{Base: slot})
}

func (r *Reader) describeAttribute(location uint32, kind ir.Kind) ir.Input {
	in := ir.Input{Location: location, Kind: kind}
	if r.Shader.Prolog {
		in.Format, in.Binding = ir.Format32(kind, 4), location
		return in
	}
	for _, a := range r.State.Attributes {
		format, offset, covers := wordsAt(ir.Format(a.Format), location-a.Location)
		if !covers {
			continue
		}
		if _, known := format.Channels(); !known && format != 0 {
			panic(fault.Unsupported.Errorf("vertex format %d", format))
		}
		in.Format, in.Binding, in.Offset = format, a.Binding, a.Offset+offset
		in.PerInstance, in.Divisor = a.PerInstance, a.Divisor
		if r.Robust.Vertices {
			// A descriptor counts whole vertices, and a buffer may end within one.
			// So each attribute is bounded by a descriptor of its own.
			in.Binding = a.Location
		}
		break
	}
	return in
}

// wordsAt returns what an attribute of some format supplies to its own location,
// or to a later one. Channels of 64 bits are fetched as pairs of 32, and may
// need two locations.
func wordsAt(f ir.Format, later uint32) (part ir.Format, offset uint32, covers bool) {
	const firstWide, lastWide = 110, 121 // VK_FORMAT_R64_UINT to VK_FORMAT_R64G64B64A64_SFLOAT
	if f < firstWide || f > lastWide {
		return f, 0, later == 0
	}
	kind, channels := [...]ir.Kind{ir.Uint, ir.Int, ir.Float}[(f-firstWide)%3], int(f-firstWide)/3+1
	if later > 1 || 2*channels <= 4*int(later) {
		return 0, 0, false
	}
	return ir.Format32(kind, min(2*channels-4*int(later), 4)), 16 * later, true
}

// LayOut sorts the inputs, and gives a loose shader's attributes their formats.
func (r *Reader) LayOut() {
	inputs := r.Shader.Inputs
	slices.SortFunc(inputs, func(a, b ir.Input) int { return cmp.Compare(a.Location, b.Location) })
	if r.Shader.Stage != ir.Vertex || !r.Loose {
		return
	}
	declared := Declared(r.Table, r.Module.Variables(spv.StorageClassInput))
	var offset uint32
	for location := range uint32(ir.NumLocations) {
		n := 4
		for n > 0 && !declared[4*int(location)+n-1] {
			n--
		}
		if in := r.Shader.Input(location); in != nil {
			n = cmp.Or(n, 4)
			in.Format, in.Offset = ir.Format32(in.Kind, n), offset
		}
		offset += 4 * uint32(n)
	}
}
