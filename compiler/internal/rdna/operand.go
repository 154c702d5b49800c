package rdna

import "github.com/shaderstat/shaderstat/compiler/internal/isa"

// A bank is a register file.
type bank uint8

const (
	sgpr bank = iota
	vgpr
)

var banks = [...]bank{sgpr, vgpr}

// A class is a number of adjacent registers.
type class struct {
	bank bank
	size uint8
}

var s1, v1 = class{sgpr, 1}, class{vgpr, 1}

// alignment returns what the first register's number must be a multiple of.
func (c class) alignment() int {
	if c.bank == vgpr {
		return 1
	}
	return min(int(c.size), 4)
}

// A temp is an SSA value. Zero is none.
type temp int32

type operandKind uint8

const (
	undefined operandKind = iota // also an operand that is left out
	temporary
	constant
	fixed // a register that is not allocated, such as EXEC
)

// An operand is read or written by an instruction.
type operand struct {
	// value is a constant's bits. Where it is wider than a register, it is one
	// that the hardware has inline.
	value uint64
	temp  temp
	reg   isa.Reg // of a temporary, once allocated
	kind  operandKind
	class
	modifiers
	// kill marks the first operand of a temporary's last reader, and a result
	// that nothing reads.
	kill bool
}

// modifiers change an operand on its way into a vector instruction.
type modifiers struct {
	neg, abs bool
	piece    piece
	signed   bool // the piece is extended with its sign
}

// A piece is the part of a register that an instruction reads.
type piece uint8

const (
	wholeWord piece = iota
	byte0
	byte1
	byte2
	byte3
	// A packed instruction reads one of these into both halves.
	lowHalf
	highHalf
	swappedHalves // only for a packed instruction
)

func word(x uint32) operand { return operand{kind: constant, class: s1, value: uint64(x)} }

func register(r isa.Reg, size int) operand {
	o := operand{kind: fixed, reg: r, class: class{sgpr, uint8(size)}}
	if r >= isa.V0 {
		o.bank = vgpr
	}
	return o
}

func (o operand) isTemp() bool  { return o.kind == temporary }
func (o operand) isConst() bool { return o.kind == constant }
func (o operand) isUndef() bool { return o.kind == undefined }
func (o operand) isReg() bool   { return o.kind == temporary || o.kind == fixed }
func (o operand) inVGPR() bool  { return o.isReg() && o.bank == vgpr }

// bare returns o without its modifiers and marks.
func (o operand) bare() operand {
	o.modifiers, o.kill = modifiers{}, false
	return o
}

// part returns word i of a constant or of some registers.
func (o operand) part(i int) operand {
	if o.isConst() {
		return word(uint32(o.value >> (32 * i)))
	}
	return register(o.reg+isa.Reg(i), 1)
}

func orZero(o operand) operand {
	if o.isUndef() {
		return word(0)
	}
	return o
}
