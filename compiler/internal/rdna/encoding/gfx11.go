package encoding

import (
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

var gfx11 = layout{
	buffer: (*encoder).buffer11, image: (*encoder).image11, flat: (*encoder).flat11,
	wait: func(loads, shared, exports uint32) uint32 { return loads<<10 | shared<<4 | exports },
	m0:   125, null: 124,
}

func cachePolicy11(in *mir.Instr) uint32 { return bit(in, mir.FlagGLC, 14) | bit(in, mir.FlagDLC, 13) }

func (e *encoder) buffer11(in *mir.Instr) {
	head := 0xe0000000 | e.code<<18
	if in.Op.Format == isa.MTBUF {
		head = 0xe8000000 | uint32(in.Format)<<19 | e.code<<15
	}
	e.put(head|cachePolicy11(in)|uint32(in.Imm), bit(in, mir.FlagIdxen, 23)|bit(in, mir.FlagOffen, 22)|bit(in, mir.FlagTFE, 21)|e.bufferOperands(in))
}

func (e *encoder) flat11(in *mir.Instr) {
	operands := e.scalarOrNull(in.Args[1])<<16 | e.flatOperands(in)
	if in.Op.Format == isa.Scratch && in.Args[0].IsReg() {
		operands |= 1 << 23 // there is a vector address
	}
	e.put(0xdc000000|e.code<<18|segments[in.Op.Format]<<16|cachePolicy11(in)|uint32(in.Imm), operands)
}

func (e *encoder) image11(in *mir.Instr) {
	more := e.scatteredCoordinates(in)
	e.put(0xf0000000|e.code<<18|bit(in, mir.FlagShortDescriptor, 15)|cachePolicy11(in)|uint32(in.Components)<<8|bit(in, mir.FlagUnorm, 7)|uint32(in.Dim)<<2|uint32(len(more)),
		e.field(in.Args, 1)>>2<<26|bit(in, mir.FlagTFE, 21)|e.imageOperands(in))
	e.put(more...)
}
