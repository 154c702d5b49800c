package spirv

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A matrix is a list of columns.
type matrix []*ir.Value

// matrix returns operand i, a matrix.
func (t *translator) matrix(i int) matrix {
	v := t.arg(i)
	if v.typ.op != spv.OpTypeMatrix {
		panic(t.invalid("operand %d is not a matrix", i))
	}
	return columns(len(v.parts), func(c int) *ir.Value { return t.typed(v.parts[c], v.typ.elem.ssa) })
}

func columns(n int, column func(c int) *ir.Value) matrix {
	m := make(matrix, n)
	for c := range m {
		m[c] = column(c)
	}
	return m
}

// matrixValue returns m as the current instruction's result.
func (t *translator) matrixValue(m matrix) value {
	ty := t.resultType()
	if ty.op != spv.OpTypeMatrix || int(ty.length) != len(m) {
		panic(t.invalid("the result is not a matrix of %d columns", len(m)))
	}
	return t.assemble(ty, func(c int) value { return value{ssa: m[c]} })
}

func (t *translator) matrixOperation() matrix {
	if t.in.Op == spv.OpOuterProduct {
		a, b := t.ssa(0), t.ssa(1)
		return columns(int(b.Type.Comps), func(c int) *ir.Value { return t.mul(a, t.extract(b, c)) })
	}
	m := t.matrix(0)
	switch t.in.Op {
	case spv.OpTranspose:
		return columns(int(m[0].Type.Comps), func(row int) *ir.Value {
			return t.vector(len(m), func(c int) *ir.Value { return t.extract(m[c], row) })
		})
	case spv.OpMatrixTimesScalar:
		return columns(len(m), func(c int) *ir.Value { return t.mul(m[c], t.scalar(1)) })
	}
	right := t.matrix(1)
	return columns(len(right), func(c int) *ir.Value { return t.transform(m, right[c]) })
}

// transform multiplies a matrix and a column. It starts with the last term,
// which for a point is a translation that the first multiply can absorb.
func (t *translator) transform(m matrix, v *ir.Value) *ir.Value {
	last := len(m) - 1
	sum := t.mul(m[last], t.extract(v, last))
	for c := last - 1; c >= 0; c-- {
		sum = t.multiplyAdd(m[c], t.extract(v, c), sum)
	}
	return sum
}

func (t *translator) dot(a, b *ir.Value) *ir.Value { return t.transform(t.split(a), b) }

func (t *translator) cross(a, b *ir.Value) *ir.Value {
	return t.vector(3, func(c int) *ir.Value {
		i, j := (c+1)%3, (c+2)%3
		return t.sub(t.mul(t.extract(a, i), t.extract(b, j)), t.mul(t.extract(a, j), t.extract(b, i)))
	})
}

// minors computes determinants of parts of a square matrix, each only once.
type minors struct {
	t     *translator
	m     matrix
	all   uint // a bit for each row, or for each column
	known map[[2]uint]*ir.Value
}

func (t *translator) minors(m matrix) minors {
	if len(m) != int(m[0].Type.Comps) {
		panic(t.invalid("the matrix is not square"))
	}
	return minors{t, m, 1<<len(m) - 1, map[[2]uint]*ir.Value{}}
}

// of expands the determinant of some rows and columns along the first column.
func (d minors) of(rows, cols uint) *ir.Value {
	t, key := d.t, [2]uint{rows, cols}
	if known := d.known[key]; known != nil {
		return known
	}
	var sum *ir.Value
	for rest, negative := rows, false; rest != 0; rest, negative = rest&(rest-1), !negative {
		row := bits.TrailingZeros(rest)
		term := t.extract(d.m[bits.TrailingZeros(cols)], row)
		if others := cols & (cols - 1); others != 0 {
			term = t.mul(term, d.of(rows&^(1<<row), others))
		}
		if negative {
			term = t.neg(term)
		}
		if sum != nil {
			term = t.add(sum, term)
		}
		sum = term
	}
	d.known[key] = sum
	return sum
}

func (d minors) determinant() *ir.Value { return d.of(d.all, d.all) }

func (d minors) inverse() matrix {
	t := d.t
	scale := t.alu(ir.OpFRcp, d.determinant())
	return columns(len(d.m), func(col int) *ir.Value {
		return t.mul(t.vector(len(d.m), func(row int) *ir.Value {
			minor := d.of(d.all&^(1<<col), d.all&^(1<<row))
			if (row+col)%2 == 1 {
				return t.neg(minor)
			}
			return minor
		}), scale)
	})
}
