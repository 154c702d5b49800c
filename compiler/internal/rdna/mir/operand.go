package mir

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A Bank is a register file.
type Bank uint8

// The banks.
const (
	SGPR Bank = iota
	VGPR
)

// Banks lists them.
var Banks = [...]Bank{SGPR, VGPR}

// A Class is a number of adjacent registers.
type Class struct {
	Bank Bank
	Size uint8
}

// Class returns that of so many of the bank's registers.
func (k Bank) Class(size int) Class { return Class{k, uint8(size)} }

// S1 and V1 are one register of each bank.
var S1, V1 = Class{SGPR, 1}, Class{VGPR, 1}

// Alignment returns what the first register's number must be a multiple of.
func (c Class) Alignment() int {
	if c.Bank == VGPR {
		return 1
	}
	return min(int(c.Size), 4)
}

// A Temp is an SSA value. Zero is none.
type Temp int32

// A Kind says what an operand is.
type Kind uint8

// The kinds.
const (
	Undefined Kind = iota // also an operand that is left out
	Temporary
	Constant
	Fixed // a register that is not allocated, such as EXEC
)

// An Operand is read or written by an instruction.
type Operand struct {
	// Value is a constant's bits. Where it is wider than a register, it is one
	// that the hardware has inline.
	Value uint64
	Temp  Temp
	Reg   isa.Reg // of a temporary, once allocated
	Kind  Kind
	Class
	Modifiers
	// Kill marks the first operand of a temporary's last reader, and a result
	// that nothing reads.
	Kill bool
}

// Modifiers change an operand on its way into a vector instruction.
type Modifiers struct {
	Neg, Abs bool
	Piece    Piece
	Signed   bool // the piece is extended with its sign
}

// A Piece is the part of a register that an instruction reads.
type Piece uint8

// The pieces.
const (
	WholeWord Piece = iota
	Byte0
	Byte1
	Byte2
	Byte3
	// A packed instruction reads one of these into both halves.
	LowHalf
	HighHalf
	SwappedHalves // only for a packed instruction
)

// Word returns a constant of 32 bits.
func Word(x uint32) Operand { return Operand{Kind: Constant, Class: S1, Value: uint64(x)} }

// SumAsFma returns the operands of an fma that is x + y to the bit: x * 1 + y.
func SumAsFma(x, y Operand) []Operand { return []Operand{x, Word(math.Float32bits(1)), y} }

// ProductAsFma returns the operands of an fma that is x * y to the bit: x * y + -0.
func ProductAsFma(x, y Operand) []Operand {
	minusZero := Word(0)
	minusZero.Neg = true
	return []Operand{x, y, minusZero}
}

// Register returns some registers that are not a temporary.
func Register(r isa.Reg, size int) Operand {
	o := Operand{Kind: Fixed, Reg: r, Class: Class{SGPR, uint8(size)}}
	if r >= isa.V0 {
		o.Bank = VGPR
	}
	return o
}

// These tell an operand's kind.

func (o Operand) IsTemp() bool  { return o.Kind == Temporary }
func (o Operand) IsConst() bool { return o.Kind == Constant }
func (o Operand) IsUndef() bool { return o.Kind == Undefined }
func (o Operand) IsReg() bool   { return o.Kind == Temporary || o.Kind == Fixed }
func (o Operand) InVGPR() bool  { return o.IsReg() && o.Bank == VGPR }

// Bare returns o without its modifiers and marks.
func (o Operand) Bare() Operand {
	o.Modifiers, o.Kill = Modifiers{}, false
	return o
}

// Part returns word i of a constant or of some registers.
func (o Operand) Part(i int) Operand {
	if o.IsConst() {
		return Word(uint32(o.Value >> (32 * i)))
	}
	return Register(o.Reg+isa.Reg(i), 1)
}

// OrZero returns zero in place of an undefined operand.
func OrZero(o Operand) Operand {
	if o.IsUndef() {
		return Word(0)
	}
	return o
}
