package spv

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
)

// An Op is an opcode.
type Op uint32

// OpInfo is what the grammar says of an opcode.
type OpInfo struct {
	Name               string // empty if the opcode is newer than the grammar
	Capability         string // one that allows it, if it needs any
	HasType, HasResult bool
}

// Info looks the opcode up in the grammar.
func (op Op) Info() *OpInfo {
	if op < Op(len(opcodes)) {
		return &opcodes[op]
	}
	return new(OpInfo)
}

func (op Op) String() string {
	if name := op.Info().Name; name != "" {
		return name
	}
	return fmt.Sprint("opcode ", uint32(op))
}

func nameOf[T ~uint32](x T, names map[T]string) string {
	if name, ok := names[x]; ok {
		return name
	}
	return fmt.Sprint(uint32(x))
}

// An Instruction may lack any of the operands that it should have.
type Instruction struct {
	Op           Op
	Type, Result uint32   // IDs, or 0
	Operands     []uint32 // those that follow; they are the Binary's own words
}

// splitHead takes apart the first word of an instruction.
func splitHead(head uint32) (op Op, words int) { return Op(head & 0xffff), int(head >> 16) }

// Instructions yields each instruction.
func (b Binary) Instructions(yield func(Instruction) bool) {
	for rest := b[headerWords:]; len(rest) > 0; {
		_, size := splitHead(rest[0])
		if !yield(decode(rest[:size])) {
			return
		}
		rest = rest[size:]
	}
}

// instructionsOf yields those with some opcodes, and spends next to nothing on the others.
func (b Binary) instructionsOf(ops ...Op) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for rest := b[headerWords:]; len(rest) > 0; {
			op, size := splitHead(rest[0])
			if slices.Contains(ops, op) && !yield(decode(rest[:size])) {
				return
			}
			rest = rest[size:]
		}
	}
}

func decode(words []uint32) Instruction {
	op, _ := splitHead(words[0])
	in, info := Instruction{Op: op, Operands: words[1:]}, op.Info()
	if info.HasType {
		in.Type, in.Operands = in.At(0), in.From(1)
	}
	if info.HasResult {
		in.Result, in.Operands = in.At(0), in.From(1)
	}
	return in
}

// At returns operand i, or 0 if there is none.
func (in *Instruction) At(i int) uint32 {
	if i < len(in.Operands) {
		return in.Operands[i]
	}
	return 0
}

// From returns the operands from i on, of which there may be none.
func (in *Instruction) From(i int) []uint32 { return in.Operands[min(i, len(in.Operands)):] }

// Text returns the string that starts at operand i, and the operands after it. A
// string that has no end is not ok.
func (in *Instruction) Text(i int) (text string, rest []uint32, ok bool) {
	var bytes []byte
	for k, w := range in.From(i) {
		bytes = binary.LittleEndian.AppendUint32(bytes, w)
		if n := slices.Index(bytes[4*k:], 0); n >= 0 {
			return string(bytes[:4*k+n]), in.From(i + k + 1), true
		}
	}
	return "", nil, false
}

// Encode returns the words of an instruction. The operands start with its type and
// result, if it has them.
func Encode(op Op, operands ...uint32) []uint32 {
	return append([]uint32{uint32(len(operands)+1)<<16 | uint32(op)}, operands...)
}

// EncodeText returns a string as operands.
func EncodeText(text string) []uint32 {
	words := make([]uint32, len(text)/4+1)
	padded := append([]byte(text), 0, 0, 0, 0)
	for i := range words {
		words[i] = word(padded, i)
	}
	return words
}
