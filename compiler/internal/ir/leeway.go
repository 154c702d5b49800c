package ir

// A Leeway is something that Vulkan leaves to the driver, and that the operations
// of the IR do not show. The leeway operation attaches one to its first operand, x,
// and returns that. Its second operand, y, has as many components.
//
// Only a shader that is translated for reference has such operations. It can be
// interpreted, but not compiled.
type Leeway uint8

// The kinds of leeway. The last four ignore y.
const (
	LeewayDefinedIf   Leeway = iota // x is undefined unless the boolean y holds
	LeewayError                     // the float x may be off by a further |y|
	LeewayEither                    // the float y would do as well as x
	LeewayFloat                     // x is a float, which need not keep a NaN, an infinity or the sign of a zero
	LeewayNarrowFloat               // x may be held in 16 bits
	LeewayNarrowInt
	LeewayNarrowUint
)

var leewayNames = []string{"defined_if", "error", "either", "float", "narrow_float", "narrow_int", "narrow_uint"}
