package ir

// Flushes reports whether the hardware turns a denormal result of v into zero.
// Negation and magnitude only touch the sign, and so never do.
func (i *Interface) Flushes(v *Value) bool {
	return i.FlushDenormals&uint32(v.Type.Bits) != 0 && v.IsALU() && ops[v.Op].Result.Kind == Float && v.Op != OpFNeg && v.Op != OpFAbs
}

// IsDenormal reports whether the bits of a float of some size are a denormal.
func IsDenormal(size uint8, bits uint64) bool {
	exponent := FloatBits(size, 1) | FloatBits(size, 2) // between them, they have every bit of it
	return bits&exponent == 0 && bits&^SignBit(size) != 0
}
