package ir

// LaunchFlushes reports whether a wave is launched with the hardware flushing the
// denormals of a size. Those of 16 and of 64 bits share a setting.
func (i *Interface) LaunchFlushes(size uint8) bool {
	if size == 32 {
		return i.KeepDenormals&32 == 0
	}
	return i.FlushDenormals&(16|64) != 0 && i.KeepDenormals&(16|64) == 0
}

// Flushes reports whether the shader needs a denormal result of v turned into zero.
// Negation and magnitude only touch the sign, and so never do.
func (i *Interface) Flushes(v *Value) bool {
	return i.FlushDenormals&uint32(v.Type.Bits) != 0 && v.IsALU() && ops[v.Op].Result.Kind == Float && v.Op != OpFNeg && v.Op != OpFAbs
}

// IsDenormal reports whether the bits of a float of some size are a denormal.
func IsDenormal(size uint8, bits uint64) bool {
	exponent := FloatBits(size, 1) | FloatBits(size, 2) // between them, they have every bit of it
	return bits&exponent == 0 && bits&^SignBit(size) != 0
}
