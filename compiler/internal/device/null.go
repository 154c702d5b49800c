package device

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// IsNull reports whether a descriptor refers to nothing. Reads through it give zeros, as
// do queries of its size, and writes are lost. If the pipeline allows that, a third are
// null under every fourth seed.
func (w *World) IsNull(d Descriptor) bool {
	if !w.iface.NullDescriptors || w.values.profile != &profiles[Profiles-1] || d.Set == ir.DriverSet || w.IsInline(d) {
		return false
	}
	return w.values.hash(forNulls, d.hash())%3 == 0 && w.HasView(d, func(r *ir.Resource) bool { return r.Kind != ir.Sampler })
}

// IsInline reports whether a buffer's bytes are in its set, in place of a descriptor.
func (w *World) IsInline(d Descriptor) bool {
	const inlineBlock = 1000138000
	layout := w.iface.Layout
	return layout != nil && int(d.Set) < len(layout.Sets) && slices.ContainsFunc(layout.Sets[d.Set], func(b shader.Binding) bool {
		return b.Number == d.Binding && slices.Contains(b.Types, inlineBlock)
	})
}
