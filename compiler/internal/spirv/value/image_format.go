package value

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// imageFormats gives the VkFormat of each of SPIR-V's.
var imageFormats = []ir.Format{
	0,
	109, 97, 100, 37, 38, 103, 83, 122, 76, 91, 64, 77, 16, 70, 9, 92, 78, 17, 71, 10, // floats and normalised integers
	108, 96, 42, 99, 102, 82, 21, 75, 14, // signed integers
	107, 95, 41, 98, 68, 101, 81, 20, 74, 13, // unsigned integers
	110, 111, // of 64 bits
}

func imageFormat(format uint32) ir.Format {
	if int(format) >= len(imageFormats) {
		return 0
	}
	return imageFormats[format]
}

// channelsIn returns how many a format has, or 0 for an unknown one. A channel of 64
// bits counts as two.
func channelsIn(format ir.Format) uint8 {
	const r64Uint, r64Sint = 110, 111
	if format == r64Uint || format == r64Sint {
		return 2
	}
	channels, _ := format.Channels()
	return uint8(channels.Count)
}
