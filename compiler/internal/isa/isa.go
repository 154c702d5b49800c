// Package isa holds facts about the hardware: opcodes, register numbers, the
// sizes of each chip, and how a program is launched. It is all that the back end
// and the emulator share; each has its own idea of how instructions are laid out.
package isa

//go:generate go run opcodes_gen.go

// A Format is a family of encodings.
type Format uint8

// The formats. VOP1, VOP2 and VOPC instructions also have a VOP3 encoding.
const (
	Pseudo Format = iota
	SOP1
	SOP2
	SOPK
	SOPC
	SOPP
	SMEM
	VOP1
	VOP2
	VOPC
	VOP3
	VOP3P
	VINTRP  // interpolation from LDS
	VINTERP // interpolation from the registers of a quad
	VOPD    // two operations in one instruction
	LDSDIR
	DS
	MUBUF
	MTBUF
	MIMG
	Global
	Scratch
	EXP
)

// IsVALU reports whether f is vector arithmetic or interpolation.
func (f Format) IsVALU() bool { return f >= VOP1 && f <= VOPD }

// IsVMEM reports whether f goes through the vector memory unit.
func (f Format) IsVMEM() bool { return f >= MUBUF && f <= Scratch }

// A Type says how an ALU instruction reads or writes an operand.
type Type uint8

// The operand types.
const (
	None Type = iota
	B32
	B64
	F16
	F32
	F64
	Mask   // a bit for each lane, in scalar registers
	Scalar // a word that must be in a scalar register, or constant
	B16
	B16x2 // two halves, each computed apart
	F16x2
	B128
	B256
	Sums // a matrix of 256 words, over all lanes
)

// IsFloat reports whether an operand of type t takes float modifiers.
func (t Type) IsFloat() bool { return t >= F16 && t <= F64 }

// Dwords returns how many registers an operand of type t takes.
func (t Type) Dwords(waveSize int) int {
	switch t {
	case None:
		return 0
	case B64, F64:
		return 2
	case B128:
		return 4
	case B256:
		return 8
	case Sums:
		return 256 / waveSize
	case Mask:
		return waveSize / 32
	}
	return 1
}

// Flags are the properties of an opcode.
type Flags uint32

// The properties.
const (
	ReadsSCC Flags = 1 << iota
	WritesSCC
	WritesExec
	Stores // writes memory; an atomic also has Loads
	Loads

	Accumulates // the old result is one more operand
	Carries     // also writes a mask of carries
	// Signed extends with the sign what is too short: a small load, the constant of
	// a SOPK instruction, or the literal of a 64-bit operand.
	Signed
	Half     // loads or stores half of a register, and leaves the other half alone
	Upper    // the half that is read or written is the upper one
	Typed    // converts channels; Bytes counts four for each, even with Half
	Compares // an atomic that has an expected value
	Returns  // an LDS atomic that has a result
	Paired   // two LDS accesses, each with its own offset and half of Bytes
	Strided  // the offsets of a pair count in 64 elements
	Wide     // a chip with [Features.WideIssue] does all 64 lanes at once

	Foreign // only other compilers emit it, and the back end may be unable to encode it
)

// An Op is an opcode.
type Op struct {
	Name   string
	Format Format
	Class  Class
	Flags  Flags
	Dst    Type
	Src    []Type
	// Bytes is the size of a memory access, where the opcode fixes it.
	Bytes int
	// Swapped does the same with its first two operands exchanged, or is nil.
	Swapped *Op

	codes codes
	names names
}

// Has reports whether op has any of the flags.
func (op *Op) Has(f Flags) bool { return op.Flags&f != 0 }

// codes holds each generation's number for an opcode, or absent.
type codes [numGenerations]int16

const absent = -1

// names holds the name of an opcode in each generation that has renamed it.
type names [numGenerations]string

// All lists every opcode of every generation. See opcodes.txt.
var All []*Op

func define(op Op) *Op {
	All = append(All, &op)
	return &op
}

func (op *Op) commutes() *Op { return op.swaps(op) }

func (op *Op) swaps(other *Op) *Op {
	op.Swapped, other.Swapped = other, op
	return op
}

// A Reg is a register, numbered as a vector instruction's source is.
type Reg uint16

// The registers after s0 to s105. RDNA3 encodes M0 and Null the other way round.
const (
	VCC    Reg = 106
	M0     Reg = 124
	Null   Reg = 125
	Exec   Reg = 126
	ExecHi Reg = 127
	V0     Reg = 256
	// NumRegs is one past the last register.
	NumRegs = 512
)

// Hardware registers that s_setreg writes.
const (
	FlatScratchLo = 20
	FlatScratchHi = 21
)

// Messages that s_sendmsg sends.
const (
	MessageFreeVGPRs = 3 // on RDNA3, while stores and exports are still under way
	MessageAllocate  = 9 // room for the exports of an NGG workgroup
)

// Export targets.
const (
	ExpMRT0        = 0
	ExpDepth       = 8
	ExpNull        = 9
	ExpPos0        = 12
	ExpPrimitive   = 20
	ExpDualSource0 = 21 // and the next, on RDNA3
	ExpParam0      = 32
)

// Image dimensions.
const (
	Dim1D = iota
	Dim2D
	Dim3D
	DimCube
	Dim1DArray
	Dim2DArray
	Dim2DMSAA
	Dim2DMSAAArray
)

// IsMixed reports whether op is an fma of which each operand may be a half or a float.
func (op *Op) IsMixed() bool { return op == VFmaMixF32 || op == VFmaMixloF16 || op == VFmaMixhiF16 }
