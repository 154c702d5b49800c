package mir

import "github.com/shaderstat/shaderstat/compiler/internal/isa"

// A Target is a chip: its numbers, and how its instructions are written.
type Target struct {
	isa.Chip
	Encoder Encoder
}

// An Encoder knows the layouts of one generation's instructions.
type Encoder interface {
	// Append appends the words of an instruction. A branch's distance is left out.
	Append(words []uint32, in *Instr) []uint32
	// Format returns the instruction as LLVM's assembler reads it.
	Format(in *Instr) string
}
