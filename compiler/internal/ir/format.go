package ir

// A Format is a VkFormat.
type Format uint32

// Numeric says how a channel's bits become a value.
type Numeric uint8

// The numeric types, in Vulkan's order.
const (
	UNorm Numeric = iota
	SNorm
	UScaled
	SScaled
	UInteger
	SInteger
	Floating
)

// Kind returns the kind of value that a shader sees.
func (n Numeric) Kind() Kind {
	switch n {
	case UInteger:
		return Uint
	case SInteger:
		return Int
	}
	return Float
}

// Channels describes a colour or vertex format.
type Channels struct {
	Count   int
	Bits    int // of the widest channel
	Numeric Numeric
	Packed  bool // channels are bit fields of one word
	BGR     bool // blue comes first in memory
}

// Format32 returns the format of n 32-bit channels of a kind.
func Format32(k Kind, n int) Format {
	first := Format(100)
	switch k {
	case Uint:
		first = 98
	case Int:
		first = 99
	}
	return first + 3*Format(n-1)
}

// FormatRGBA16F is the format that a float output is assumed to have when no
// pipeline says.
const FormatRGBA16F Format = 97

// A run of formats differs only in the numeric type.
var formatRuns = []struct {
	first    Format
	numerics []Numeric
	channels Channels
}{
	{1, numericsNorm, Channels{Count: 2, Bits: 4, Packed: true}},
	{2, numericsNorm, Channels{Count: 4, Bits: 4, Packed: true}},
	{3, numericsNorm, Channels{Count: 4, Bits: 4, Packed: true}},
	{4, numericsNorm, Channels{Count: 3, Bits: 6, Packed: true}},
	{5, numericsNorm, Channels{Count: 3, Bits: 6, Packed: true}},
	{6, numericsNorm, Channels{Count: 4, Bits: 5, Packed: true}},
	{7, numericsNorm, Channels{Count: 4, Bits: 5, Packed: true}},
	{8, numericsNorm, Channels{Count: 4, Bits: 5, Packed: true}},
	{9, numerics8, Channels{Count: 1, Bits: 8}},
	{16, numerics8, Channels{Count: 2, Bits: 8}},
	{23, numerics8, Channels{Count: 3, Bits: 8}},
	{30, numerics8, Channels{Count: 3, Bits: 8, BGR: true}},
	{37, numerics8, Channels{Count: 4, Bits: 8}},
	{44, numerics8, Channels{Count: 4, Bits: 8, BGR: true}},
	{51, numerics8, Channels{Count: 4, Bits: 8}},
	{58, numerics8[:6], Channels{Count: 4, Bits: 10, Packed: true, BGR: true}},
	{64, numerics8[:6], Channels{Count: 4, Bits: 10, Packed: true}},
	{70, numerics16, Channels{Count: 1, Bits: 16}},
	{77, numerics16, Channels{Count: 2, Bits: 16}},
	{84, numerics16, Channels{Count: 3, Bits: 16}},
	{91, numerics16, Channels{Count: 4, Bits: 16}},
	{98, numerics16[4:], Channels{Count: 1, Bits: 32}},
	{101, numerics16[4:], Channels{Count: 2, Bits: 32}},
	{104, numerics16[4:], Channels{Count: 3, Bits: 32}},
	{107, numerics16[4:], Channels{Count: 4, Bits: 32}},
	{122, numerics16[6:], Channels{Count: 3, Bits: 11, Packed: true}},
	{123, numerics16[6:], Channels{Count: 3, Bits: 9, Packed: true}},
}

var (
	numericsNorm = []Numeric{UNorm}
	numerics8    = []Numeric{UNorm, SNorm, UScaled, SScaled, UInteger, SInteger, UNorm} // the last is sRGB
	numerics16   = []Numeric{UNorm, SNorm, UScaled, SScaled, UInteger, SInteger, Floating}
)

// Channels describes f. It reports false for 64-bit, depth, compressed and
// unknown formats.
func (f Format) Channels() (Channels, bool) {
	for _, run := range formatRuns {
		if f >= run.first && int(f-run.first) < len(run.numerics) {
			c := run.channels
			c.Numeric = run.numerics[f-run.first]
			return c, true
		}
	}
	return Channels{}, false
}
