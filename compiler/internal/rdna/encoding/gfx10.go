package encoding

import (
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

var gfx10 = layout{
	buffer: (*encoder).buffer10, image: (*encoder).image10, flat: (*encoder).flat10,
	wait: func(loads, shared, exports uint32) uint32 { return loads>>4<<14 | shared<<8 | exports<<4 | loads&15 },
	m0:   124, null: 125,
}

func (e *encoder) buffer10(in *mir.Instr) {
	head := 0xe0000000 | e.code<<18
	if in.Op.Format == isa.MTBUF {
		head = 0xe8000000 | uint32(in.Format)<<19 | e.code<<16
	}
	flags := bit(in, mir.FlagDLC, 15) | bit(in, mir.FlagGLC, 14) | bit(in, mir.FlagIdxen, 13) | bit(in, mir.FlagOffen, 12)
	e.put(head|flags|uint32(in.Imm), bit(in, mir.FlagTFE, 23)|e.bufferOperands(in))
}

func (e *encoder) flat10(in *mir.Instr) {
	base := e.scalarOrNull(in.Args[1])
	if in.Op.Format == isa.Scratch && in.Args[0].IsUndef() && in.Args[1].IsUndef() {
		base = uint32(isa.ExecHi) // no address at all
	}
	flags := bit(in, mir.FlagGLC, 16) | bit(in, mir.FlagDLC, 12)
	e.put(0xdc000000|e.code<<18|segments[in.Op.Format]<<14|flags|uint32(in.Imm), base<<16|e.flatOperands(in))
}

func (e *encoder) image10(in *mir.Instr) {
	more := e.scatteredCoordinates(in)
	flags := bit(in, mir.FlagTFE, 16) | bit(in, mir.FlagShortDescriptor, 15) | bit(in, mir.FlagGLC, 13) | bit(in, mir.FlagUnorm, 12) | bit(in, mir.FlagDLC, 7)
	e.put(0xf0000000|e.code&0x7f<<18|e.code>>7|flags|uint32(in.Components)<<8|uint32(in.Dim)<<3|uint32(len(more))<<1, e.field(in.Args, 1)>>2<<21|e.imageOperands(in))
	e.put(more...)
}
