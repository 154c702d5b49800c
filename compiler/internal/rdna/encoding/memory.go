package encoding

import (
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

func (e *encoder) memory(in *mir.Instr) {
	dst, imm := e.field(in.Defs, 0), uint32(in.Imm)
	arg := func(i int) uint32 { return e.field(in.Args, i) }
	switch in.Op.Format {
	case isa.LDSDIR:
		e.put(0xce000000 | e.code<<20 | uint32(in.Unwritten)<<16 | imm<<10 | uint32(in.Channel)<<8 | dst)
	case isa.DS:
		e.put(0xd8000000|e.code<<18|uint32(in.SecondOffset)<<8|imm, dst<<24|arg(2)<<16|arg(1)<<8|arg(0))
	case isa.MUBUF, isa.MTBUF:
		e.buffer(e, in)
	case isa.MIMG:
		e.image(e, in)
	case isa.Global, isa.Scratch:
		e.flat(e, in)
	default:
		e.put(0xf8000000|bit(in, mir.FlagValidMask, 12)|bit(in, mir.FlagDone, 11)|bit(in, mir.FlagCompressed, 10)|imm<<4|uint32(in.Components),
			arg(3)<<24|arg(2)<<16|arg(1)<<8|arg(0))
	}
}

// bufferOperands returns the second word of a buffer instruction, without its flags.
func (e *encoder) bufferOperands(in *mir.Instr) uint32 {
	return e.source(in, 2)<<24 | e.field(in.Args, 0)>>2<<16 | (e.field(in.Defs, 0)|e.field(in.Args, 3))<<8 | e.field(in.Args, 1)
}

// flatOperands is the like for global and scratch memory, without the scalar base.
func (e *encoder) flatOperands(in *mir.Instr) uint32 {
	return e.field(in.Defs, 0)<<24 | e.field(in.Args, 2)<<8 | e.field(in.Args, 0)
}

// imageOperands is the like for an image, without the sampler.
func (e *encoder) imageOperands(in *mir.Instr) uint32 {
	return e.field(in.Args, 0)>>2<<16 | (e.field(in.Defs, 0)|e.field(in.Args, 2))<<8 | e.field(in.Args, 3)
}

var segments = [...]uint32{isa.Scratch: 1, isa.Global: 2}

// adjacentCoordinates returns an image instruction's coordinates as one
// operand, if they happen to form one.
func adjacentCoordinates(in *mir.Instr) (mir.Operand, bool) {
	address := in.Args[3:]
	for i, o := range address {
		if o.Reg != address[0].Reg+isa.Reg(i) {
			return mir.Operand{}, false
		}
	}
	return mir.Register(address[0].Reg, len(address)), len(address) <= 4
}

// scatteredCoordinates returns those after the first, four to a word, unless they are adjacent.
func (e *encoder) scatteredCoordinates(in *mir.Instr) []uint32 {
	if _, adjacent := adjacentCoordinates(in); adjacent {
		return nil
	}
	words := make([]uint32, (len(in.Args)-1)/4)
	for i := range in.Args[4:] {
		words[i/4] |= e.field(in.Args, 4+i) << (i % 4 * 8)
	}
	return words
}
