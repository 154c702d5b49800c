package ir

// MatrixSize is the number of rows and of columns in the matrices that a wave multiplies.
//
// A lane holds the row of A, and the column of B, that has its number modulo that size. It
// holds that column of a sum too, but only some rows: each MatrixSize lanes take the next
// row in turn.
const MatrixSize = 16

// MatrixMode is the selector of a matrix_product.
type MatrixMode uint8

// The modes.
const (
	// MatrixLater asks for the second four of a lane's sums, of which it has eight in a
	// wave of 32.
	MatrixLater MatrixMode = 1 << iota
	MatrixSignedA
	MatrixSignedB
	MatrixSaturates // as a signed word
)

// factorArgs is how many operands hold a factor.
const factorArgs = MatrixSize / 4

// SumsPerLane returns how many elements of a sum each lane holds.
func (i *Interface) SumsPerLane() int { return MatrixSize * MatrixSize / i.WaveSize }

// SumRow returns which row of a sum a lane's element i is in.
func SumRow(waveSize, lane, i int) int { return (i*waveSize + lane) / MatrixSize }

// Matrices returns the operands of a matrix_product, which are vectors of four elements.
func (v *Value) Matrices() (a, b, c []*Value) {
	return v.Args[:factorArgs], v.Args[factorArgs : 2*factorArgs], v.Args[2*factorArgs:]
}

// fitsProduct checks the types of a matrix_product: halves with sums of 16 or 32 bits, or
// bytes with sums of 32.
func (s *Shader) fitsProduct(v *Value) bool {
	a, _, c := v.Matrices()
	factor, mode := a[0].Type, MatrixMode(v.Imm)
	for i, arg := range v.Args {
		if i < 2*factorArgs && arg.Type != factor || i >= 2*factorArgs && arg.Type != v.Type {
			return false
		}
	}
	if factor.Comps != 4 || v.Type.Comps != 4 || int(mode&MatrixLater) >= len(c) {
		return false
	}
	if factor.Bits == 8 {
		return v.Type.Bits == 32
	}
	return factor.Bits == 16 && mode&^MatrixLater == 0 && (v.Type.Bits == 16 || v.Type.Bits == 32)
}
