package isa

import (
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A BufferFormat is a format of a typed buffer load.
type BufferFormat struct {
	Name     string
	Channels ir.Channels
}

// BufferFormat returns the format that has a number, if a Vulkan vertex format needs it.
func (c *Chip) BufferFormat(number int) (BufferFormat, bool) {
	f, known := bufferFormats[c.Generation][number]
	return f, known
}

// BufferFormatNumber is the inverse of [Chip.BufferFormat].
func (c *Chip) BufferFormatNumber(channels ir.Channels) (int, bool) {
	for number, f := range bufferFormats[c.Generation] {
		if f.Channels == channels {
			return number, true
		}
	}
	return 0, false
}

// formatFamilies lists the formats that differ only in their kind of number, with each
// generation's number for the first.
var formatFamilies = []struct {
	count, bits int
	from, to    ir.Numeric
	first       [numGenerations]int
}{
	{1, 8, ir.UNorm, ir.SInteger, [...]int{1, 1}},
	{2, 8, ir.UNorm, ir.SInteger, [...]int{14, 14}},
	{4, 8, ir.UNorm, ir.SInteger, [...]int{56, 42}},
	{1, 16, ir.UNorm, ir.Floating, [...]int{7, 7}},
	{2, 16, ir.UNorm, ir.Floating, [...]int{23, 23}},
	{4, 16, ir.UNorm, ir.Floating, [...]int{65, 51}},
	{1, 32, ir.UInteger, ir.Floating, [...]int{20, 20}},
	{2, 32, ir.UInteger, ir.Floating, [...]int{62, 48}},
	{3, 32, ir.UInteger, ir.Floating, [...]int{72, 58}},
	{4, 32, ir.UInteger, ir.Floating, [...]int{75, 61}},
	{3, 11, ir.Floating, ir.Floating, [...]int{36, 30}},
	{4, 10, ir.UNorm, ir.SInteger, [...]int{50, 36}},
}

var bufferFormats = [numGenerations]map[int]BufferFormat{GFX10: formatsOf(GFX10), GFX11: formatsOf(GFX11)}

func formatsOf(g Generation) map[int]BufferFormat {
	numerics := []string{"UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "FLOAT"}
	packedNames := map[int]string{11: "10_11_11_", 10: "2_10_10_10_"}
	formats := map[int]BufferFormat{}
	for _, f := range formatFamilies {
		name, isPacked := packedNames[f.bits]
		if !isPacked {
			name = strings.Repeat(strconv.Itoa(f.bits)+"_", f.count)
		}
		for n := f.from; n <= f.to; n++ {
			channels := ir.Channels{Count: f.count, Bits: f.bits, Packed: isPacked, Numeric: n}
			formats[f.first[g]+int(n-f.from)] = BufferFormat{"BUF_FMT_" + name + numerics[n], channels}
		}
	}
	return formats
}
