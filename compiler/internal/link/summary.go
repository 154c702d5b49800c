package link

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A Summary is what linking needs to know of one stage. It does not depend on
// the other. The zero Summary is that of a stage which reads and writes nothing.
type Summary struct {
	outputs [numSlots]output         // of a producer
	reads   [numModes][numSlots]bool // of a fragment shader
}

// An output either varies, or always has the same bits.
type output struct {
	varies bool
	first  uint32 // the lowest slot that holds the same value
	bits   uint32
}

// Summarize studies a fragment shader, or a producer that exports its vertices.
// It leaves the shader unchanged.
func Summarize(s *ir.Shader) *Summary {
	n, summary := numberValues(s), new(Summary)
	if s.Stage == ir.Fragment {
		needed := n.demand()
		for v := range s.Values() {
			for c := range uint32(v.Type.Comps) {
				if readsLocation(v) && needed[v.ID]>>c&1 != 0 {
					summary.reads[modeOf(v)][v.Base+c] = true
				}
			}
		}
		return summary
	}
	var stored [numSlots]number
	for v := range s.Body.Last.Values() {
		if v.Op == ir.OpStoreOutput && v.Base < numSlots {
			stored[v.Base] = n.of(v.Data(), 0)
		}
	}
	for slot, x := range stored {
		if x.isConstant() {
			summary.outputs[slot].bits = uint32(n.bits(x))
		} else if x != undefined {
			summary.outputs[slot] = output{varies: true, first: uint32(slices.Index(stored[:], x))}
		}
	}
	return summary
}

// Opaque returns the summary of a producer that may write anything anywhere.
func Opaque() *Summary {
	summary := new(Summary)
	for slot := range uint32(numSlots) {
		summary.outputs[slot] = output{varies: true, first: slot}
	}
	return summary
}
