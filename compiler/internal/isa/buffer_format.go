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

// BufferFormats holds the formats by their number, less those that no Vulkan
// vertex format needs.
var BufferFormats = func() map[int]BufferFormat {
	numerics := []string{"UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "FLOAT"}
	formats := map[int]BufferFormat{}
	add := func(first int, name string, c ir.Channels, from, to ir.Numeric) {
		for c.Numeric = from; c.Numeric <= to; c.Numeric++ {
			formats[first+int(c.Numeric-from)] = BufferFormat{"BUF_FMT_" + name + numerics[c.Numeric], c}
		}
	}
	for _, plain := range []struct{ first, count, bits int }{
		{1, 1, 8}, {14, 2, 8}, {56, 4, 8}, {7, 1, 16}, {23, 2, 16}, {65, 4, 16}, {20, 1, 32}, {62, 2, 32}, {72, 3, 32}, {75, 4, 32},
	} {
		from, to := ir.UNorm, ir.Floating
		switch plain.bits {
		case 8:
			to = ir.SInteger
		case 32:
			from = ir.UInteger
		}
		add(plain.first, strings.Repeat(strconv.Itoa(plain.bits)+"_", plain.count), ir.Channels{Count: plain.count, Bits: plain.bits}, from, to)
	}
	add(36, "10_11_11_", ir.Channels{Count: 3, Bits: 11, Packed: true}, ir.Floating, ir.Floating)
	add(50, "2_10_10_10_", ir.Channels{Count: 4, Bits: 10, Packed: true}, ir.UNorm, ir.SInteger)
	return formats
}()

// BufferFormatNumbers is the inverse of BufferFormats.
var BufferFormatNumbers = func() map[ir.Channels]int {
	numbers := map[ir.Channels]int{}
	for n, f := range BufferFormats {
		numbers[f.Channels] = n
	}
	return numbers
}()
