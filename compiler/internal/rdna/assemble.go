package rdna

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// Listing returns the program as text that LLVM assembles to Code.
func (p *Program) Listing() string {
	var out strings.Builder
	for _, b := range p.blocks {
		fmt.Fprintf(&out, "BB%d:\n", b.index)
		for _, in := range b.instrs {
			out.WriteString("\t" + p.target.Encoder.Format(in) + "\n")
		}
	}
	if data := p.iface.Constants; len(data) > 0 {
		fmt.Fprintf(&out, "\t.fill %d, 4, %#x\nconstants:\n", paddingWords, uint32(codeEnd))
		for ; len(data) > 0; data = data[4:] {
			fmt.Fprintf(&out, "\t.long 0x%08x\n", binary.LittleEndian.Uint32(data))
		}
	}
	return out.String()
}

// The instruction cache reads ahead, so code is padded before constant data.
const (
	codeEnd      = 0xbf9f0000
	paddingWords = 32
)

// A reference is a word that depends on where something later is put.
type reference struct {
	in    *instr
	block *block
	word  int
}

// encode writes the machine code, and then mends the words that refer forward.
// Branches that do not reach become long jumps, and it starts again.
func encode(p *Program) {
	var words []uint32
	for reached := false; !reached; {
		var references []reference
		words = words[:0]
		for _, b := range p.blocks {
			b.offset = 4 * len(words)
			for _, in := range b.instrs {
				words = p.target.Encoder.Append(words, in)
				if in.target != nil || in.has(flagConstantData) {
					references = append(references, reference{in, b, len(words) - 1})
				}
			}
		}
		p.CodeSize, reached = 4*len(words), true
		for _, r := range references {
			reached = p.resolve(r, &words[r.word]) && reached
		}
	}
	for i := 0; i < paddingWords && len(p.iface.Constants) > 0; i++ {
		words = append(words, codeEnd)
	}
	p.Code = make([]byte, 0, 4*len(words)+len(p.iface.Constants))
	for _, w := range words {
		p.Code = binary.LittleEndian.AppendUint32(p.Code, w)
	}
	p.Code = append(p.Code, p.iface.Constants...)
}

// resolve fills in a reference, and reports whether it could.
func (p *Program) resolve(r reference, word *uint32) bool {
	to := p.CodeSize + 4*paddingWords
	if r.in.target != nil {
		to = r.in.target.offset
	}
	if r.in.op == isa.SAddU32 {
		// The word is a literal, and s_getpc gave the address of its instruction.
		*word = uint32(to - 4*(r.word-1))
		r.in.args[1].value = uint64(*word)
		return true
	}
	distance := to/4 - (r.word + 1)
	if distance != int(int16(distance)) {
		at := slices.Index(r.block.instrs, r.in)
		r.block.instrs = slices.Replace(r.block.instrs, at, at+1, p.longJump(r.in, distance < 0)...)
		return false
	}
	*word |= uint32(uint16(distance))
	return true
}

// longJump returns code that does what a branch does, over any distance.
func (p *Program) longJump(branch *instr, backward bool) []*instr {
	const words = 5
	var code []*instr
	if branch.op != isa.SBranch {
		code = append(code, p.newInstr(oppositeBranch[branch.op], nil))
		code[0].imm = words
	}
	address, carry := register(spareSGPR, 2), word(0)
	if backward {
		carry = word(^uint32(0))
	}
	relative := p.addToPC(address, carry)
	relative[1].target = branch.target
	return slices.Concat(code, relative, []*instr{p.newInstr(isa.SSetpcB64, nil, address)})
}
