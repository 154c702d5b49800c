package arith

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// Marks reports whether what is being built is to show the leeway that a driver has.
// Constants never do.
func (b *Builder) Marks() bool { return b.Reference && !b.Folding }

// Allow returns x, with some leeway if the builder marks that. y may be a scalar.
func (b *Builder) Allow(kind ir.Leeway, x, y *ir.Value) *ir.Value {
	if !b.Marks() {
		return x
	}
	return b.Emit(ir.OpLeeway, x.Type, ir.Attr{Imm: uint64(kind)}, x, b.Broadcast(y, x))
}

// DefinedIf returns x, which is undefined where a condition fails. The condition is
// only built if the builder marks leeway.
func (b *Builder) DefinedIf(x *ir.Value, condition func() *ir.Value) *ir.Value {
	if !b.Marks() {
		return x
	}
	return b.Allow(ir.LeewayDefinedIf, x, condition())
}

// Roughly returns the float x, which may be off by some part of itself.
func (b *Builder) Roughly(x *ir.Value, part float64) *ir.Value {
	if !b.Marks() {
		return x
	}
	return b.Allow(ir.LeewayError, x, b.Times(x, part))
}

// ULP returns the most that a unit in the last place can be of a float like x, in the
// lowest precision that a driver may compute it in.
func (b *Builder) ULP(x *ir.Value) float64 {
	if b.IsHalf(x) {
		return 0x1p-10
	}
	return 0x1p-23
}

// IsHalf reports whether a driver may compute a float like x in 16 bits.
func (b *Builder) IsHalf(x *ir.Value) bool {
	return x.Type.Bits == 16 || b.Relaxed && x.Type.Bits == 32
}

// Round rounds floats to an integer. Vulkan lets a tie go either way.
func (b *Builder) Round(x *ir.Value) *ir.Value {
	rounded := b.ALU(ir.OpFRound, x)
	if !b.Marks() {
		return rounded
	}
	tie := b.ALU(ir.OpFEq, b.Abs(b.Sub(x, rounded)), b.FloatLike(x, 0.5))
	return b.Allow(ir.LeewayError, rounded, b.Convert(ir.OpB2F, x.Type.Bits, tie))
}
