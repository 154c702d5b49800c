package encoding

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

var dimNames = []string{"1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"}

func (l *line) memory(in *mir.Instr) {
	if len(in.Args) == 0 {
		return
	}
	args := in.Args
	l.add(in.Defs...)
	switch in.Op.Format {
	case isa.SMEM:
		l.add(args[0])
		if args[1].IsUndef() {
			l.addText(fmt.Sprintf("%#x", in.Imm))
			return
		}
		l.add(args[1])
	case isa.DS:
		l.add(args...)
		if in.Op == isa.DSRead2B32 || in.Op == isa.DSWrite2B32 {
			l.number("offset0", int(in.Imm))
			l.number("offset1", int(in.SecondOffset))
			return
		}
	case isa.Global, isa.Scratch:
		l.add(args[0])
		if args[2].IsReg() {
			l.add(args[2])
		}
		l.add(args[1])
	case isa.MIMG:
		l.image(in)
	default:
		if len(in.Defs) == 0 {
			l.add(args[3])
		}
		l.add(args[1], args[0], args[2])
		format, _ := l.chip.BufferFormat(int(in.Format))
		l.modifier("format:["+format.Name+"]", in.Op.Format == isa.MTBUF)
		l.modifier("idxen", in.Has(mir.FlagIdxen))
		l.modifier("offen", in.Has(mir.FlagOffen))
	}
	l.number("offset", int(in.Imm))
}

func (l *line) image(in *mir.Instr) {
	if len(in.Defs) == 0 {
		l.add(in.Args[2])
	}
	if address, adjacent := adjacentCoordinates(in); adjacent {
		l.add(address)
	} else {
		var list line
		list.add(in.Args[3:]...)
		l.addText("[" + strings.Join(list.operands, ", ") + "]")
	}
	l.add(in.Args[0])
	if in.Args[1].IsReg() {
		l.add(in.Args[1])
	}
	l.modifier(fmt.Sprintf("dmask:%#x dim:SQ_RSRC_IMG_%s", in.Components, dimNames[in.Dim]), in.Op != isa.ImageBvh64IntersectRay)
}

func (l *line) export(in *mir.Instr) {
	switch target := int(in.Imm); {
	case target >= isa.ExpParam0:
		l.name += " param" + strconv.Itoa(target-isa.ExpParam0)
	case target == isa.ExpPrimitive:
		l.name += " prim"
	case target >= isa.ExpPos0:
		l.name += " pos" + strconv.Itoa(target-isa.ExpPos0)
	case target == isa.ExpNull:
		l.name += " null"
	case target == isa.ExpDepth:
		l.name += " mrtz"
	default:
		l.name += " mrt" + strconv.Itoa(target)
	}
	if args := in.Args; in.Has(mir.FlagCompressed) {
		l.add(args[0], args[0], args[1], args[1])
	} else {
		l.add(args...)
	}
}
