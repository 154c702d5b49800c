package glsl

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/arith"
)

// minors computes determinants of parts of a square matrix, each only once.
type minors struct {
	b     *arith.Builder
	m     arith.Matrix
	all   uint // a bit for each row, or for each column
	known map[[2]uint]*ir.Value
}

func newMinors(b *arith.Builder, m arith.Matrix) minors {
	if len(m) != int(m[0].Type.Comps) {
		panic(b.Invalid("the matrix is not square"))
	}
	return minors{b, m, 1<<len(m) - 1, map[[2]uint]*ir.Value{}}
}

// of expands the determinant of some rows and columns along the first column.
func (d minors) of(rows, cols uint) *ir.Value {
	b, key := d.b, [2]uint{rows, cols}
	if known := d.known[key]; known != nil {
		return known
	}
	var sum *ir.Value
	for rest, negative := rows, false; rest != 0; rest, negative = rest&(rest-1), !negative {
		row := bits.TrailingZeros(rest)
		term := b.Extract(d.m[bits.TrailingZeros(cols)], row)
		if others := cols & (cols - 1); others != 0 {
			term = b.Mul(term, d.of(rows&^(1<<row), others))
		}
		if negative {
			term = b.Neg(term)
		}
		if sum != nil {
			term = b.Add(sum, term)
		}
		sum = term
	}
	d.known[key] = sum
	return sum
}

func (d minors) determinant() *ir.Value { return d.of(d.all, d.all) }

func (d minors) inverse() arith.Matrix {
	b := d.b
	scale := b.ALU(ir.OpFRcp, d.determinant())
	return arith.Columns(len(d.m), func(col int) *ir.Value {
		return b.Mul(b.Vector(len(d.m), func(row int) *ir.Value {
			minor := d.of(d.all&^(1<<col), d.all&^(1<<row))
			if (row+col)%2 == 1 {
				return b.Neg(minor)
			}
			return minor
		}), scale)
	})
}
