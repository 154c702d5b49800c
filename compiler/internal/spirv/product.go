package spirv

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A matrix is a list of columns.
type matrix []*ir.Value

func columns(n int, column func(c int) *ir.Value) matrix {
	m := make(matrix, n)
	for c := range m {
		m[c] = column(c)
	}
	return m
}

// transform multiplies a matrix and a column. It starts with the last term,
// which for a point is a translation that the first multiply can absorb.
func (b *builder) transform(m matrix, v *ir.Value) *ir.Value {
	last := len(m) - 1
	sum := b.mul(m[last], b.extract(v, last))
	for c := last - 1; c >= 0; c-- {
		sum = b.multiplyAdd(m[c], b.extract(v, c), sum)
	}
	return sum
}

func (b *builder) dot(x, y *ir.Value) *ir.Value { return b.transform(b.Split(x), y) }

// multiplyAdd returns x * y + c, within one instruction. Preserving special
// values does not forbid fusing the two, but would stop the optimiser from it.
func (b *builder) multiplyAdd(x, y, c *ir.Value) *ir.Value {
	if size := uint32(x.Type.Bits); b.preserved&^b.strict&size != 0 && !b.Exact {
		return b.alu(ir.OpFFma, x, b.spread(y, x), c)
	}
	return b.add(b.mul(x, y), c)
}
