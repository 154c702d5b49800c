package device

import (
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file has images that a real device can be given. Their texels fit their formats.
// Devices filter in their own ways, so an image that is filtered has one colour.

// realSize is the width and the height of an image's first level. Each row of each
// level that a view has is whole pages.
const realSize = 128

// UseRealImages makes them so. Some bindings, each named by its first descriptor, are filtered.
func (w *World) UseRealImages(filtered []Descriptor) { w.realImages, w.filtered = true, filtered }

// TexelFormat returns the format of a resource's texels on a device.
func TexelFormat(r *ir.Resource) ir.Format {
	if r.Format != 0 {
		return r.Format
	}
	return ir.Format32(r.Texel, 4)
}

// IsPlain reports whether all texels of an image are the same.
func (w *World) IsPlain(image Descriptor) bool {
	return slices.Contains(w.filtered, Descriptor{Set: image.Set, Binding: image.Binding})
}

func (w *World) realImage(image Descriptor, seed uint64) *Memory {
	var format ir.Channels
	for r := range w.Views(image) {
		if !r.IsBuffer() && r.Kind != ir.Sampler {
			format, _ = TexelFormat(r).Channels()
		}
	}
	plain := w.IsPlain(image)
	return MemoryOf(func(address uint64) (uint64, int) {
		if plain {
			address %= 16
		}
		return uint64(w.values.channel(mix(seed, address), format, int(address%16/4))), 4
	})
}

// channel returns a value that every device reads exactly from a channel of a format.
func (v values) channel(h uint64, format ir.Channels, c int) uint32 {
	kind, one := format.Numeric.Kind(), uint32(1)
	if kind == ir.Float {
		one = math.Float32bits(1)
	}
	x := v.scalar(h, kind, 32)
	switch {
	case c >= format.Count:
		return one * uint32(c/3)
	case format.Numeric == ir.UNorm || format.Numeric == ir.SNorm:
		return one * uint32(h&1)
	case kind == ir.Float && format.Bits == 16:
		return TowardHalf(uint32(x))
	}
	return uint32(x)
}

// plainTexels is [Texture.texels] for an image of one colour.
func (t *Texture) plainTexels(first int) (texels [4]uint32) {
	for c := range texels {
		channel := c
		if first >= gatherChannel {
			channel = (first - gatherChannel) / 4
		}
		texels[c] = uint32(t.plain.Load(4*uint64(channel), 4))
	}
	return texels
}
