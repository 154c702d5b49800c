package arith

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A Matrix is a list of columns.
type Matrix []*ir.Value

// Columns returns a matrix whose columns come from a function.
func Columns(n int, column func(c int) *ir.Value) Matrix {
	m := make(Matrix, n)
	for c := range m {
		m[c] = column(c)
	}
	return m
}

// Transform multiplies a matrix and a column. It starts with the last term,
// which for a point is a translation that the first multiply can absorb.
func (b *Builder) Transform(m Matrix, v *ir.Value) *ir.Value {
	last := len(m) - 1
	sum := b.Mul(m[last], b.Extract(v, last))
	for c := last - 1; c >= 0; c-- {
		sum = b.multiplyAdd(m[c], b.Extract(v, c), sum)
	}
	return sum
}

// Dot returns the dot product.
func (b *Builder) Dot(x, y *ir.Value) *ir.Value { return b.Transform(b.Split(x), y) }

// multiplyAdd returns x * y + c, within one instruction. Preserving special
// values does not forbid fusing the two, but would stop the optimiser from it.
func (b *Builder) multiplyAdd(x, y, c *ir.Value) *ir.Value {
	if size := uint32(x.Type.Bits); b.Preserved&^b.Strict&size != 0 && !b.Exact {
		return b.ALU(ir.OpFFma, x, b.Broadcast(y, x), c)
	}
	return b.Add(b.Mul(x, y), c)
}
