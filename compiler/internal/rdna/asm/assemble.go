// Package asm joins the instructions that a target's encoder writes into a program.
package asm

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// Listing returns the program as text that LLVM assembles to Code.
func Listing(p *mir.Program) string {
	var out strings.Builder
	for _, b := range p.Blocks {
		fmt.Fprintf(&out, "BB%d:\n", b.Index)
		for _, in := range b.Instrs {
			out.WriteString("\t" + p.Target.Encoder.Format(in) + "\n")
		}
	}
	if data := p.Interface.Constants; len(data) > 0 {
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
	in    *mir.Instr
	block *mir.Block
	word  int
	pc    int // in words: what the last s_getpc gave
}

// Assemble writes the machine code, and then mends the words that refer forward.
// Branches that do not reach become long jumps, and it starts again.
func Assemble(p *mir.Program) {
	var words []uint32
	for reached := false; !reached; {
		var references []reference
		words = words[:0]
		pc := 0
		for _, b := range p.Blocks {
			b.Offset = 4 * len(words)
			for _, in := range b.Instrs {
				words = p.Target.Encoder.Append(words, in)
				if in.Op == isa.SGetpcB64 {
					pc = len(words)
				}
				if in.Target != nil || in.Has(mir.FlagConstantData) {
					references = append(references, reference{in, b, len(words) - 1, pc})
				}
			}
		}
		p.CodeSize, reached = 4*len(words), true
		for _, r := range references {
			reached = resolve(p, r, &words[r.word]) && reached
		}
	}
	for i := 0; i < paddingWords && len(p.Interface.Constants) > 0; i++ {
		words = append(words, codeEnd)
	}
	p.Code = make([]byte, 0, 4*len(words)+len(p.Interface.Constants))
	for _, w := range words {
		p.Code = binary.LittleEndian.AppendUint32(p.Code, w)
	}
	p.Code = append(p.Code, p.Interface.Constants...)
}

// resolve fills in a reference, and reports whether it could.
func resolve(p *mir.Program, r reference, word *uint32) bool {
	to := p.CodeSize + 4*paddingWords
	if r.in.Target != nil {
		to = r.in.Target.Offset
	}
	if r.in.Op == isa.SAddU32 {
		*word = uint32(to - 4*r.pc)
		r.in.Args[1].Value = uint64(*word)
		return true
	}
	distance := to/4 - (r.word + 1)
	if distance != int(int16(distance)) {
		at := slices.Index(r.block.Instrs, r.in)
		r.block.Instrs = slices.Replace(r.block.Instrs, at, at+1, longJump(p, r.in, distance < 0)...)
		return false
	}
	*word |= uint32(uint16(distance))
	return true
}

// longJump returns code that does what a branch does, over any distance.
func longJump(p *mir.Program, branch *mir.Instr, backward bool) []*mir.Instr {
	const words = 5
	var code []*mir.Instr
	if branch.Op != isa.SBranch {
		code = append(code, p.NewInstr(mir.OppositeBranch[branch.Op], nil))
		code[0].Imm = words
	}
	address, carry := mir.Register(mir.SpareSGPR, 2), mir.Word(0)
	if backward {
		carry = mir.Word(^uint32(0))
	}
	relative := p.AddToPC(address, carry)
	relative[1].Target = branch.Target
	return slices.Concat(code, relative, []*mir.Instr{p.NewInstr(isa.SSetpcB64, nil, address)})
}
