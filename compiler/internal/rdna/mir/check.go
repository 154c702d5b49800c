package mir

import (
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// Check reports what a program on temporaries must not have: a VGPR that the scalar unit
// reads, or anything but a copy between the writer of SCC and its reader.
func Check(p *Program) error {
	for _, b := range p.Blocks {
		holdsSCC := false
		for _, in := range b.Instrs {
			isScalar := in.Op.Class == isa.ClassSALU || in.Op.Class == isa.ClassSMEM
			switch {
			case isScalar && slices.ContainsFunc(in.Args, Operand.InVGPR):
				return fmt.Errorf("%s in BB%d reads a VGPR", in.Op.Name, b.Index)
			case in.Op.Has(isa.ReadsSCC) && !holdsSCC:
				return fmt.Errorf("%s in BB%d is parted from what sets SCC", in.Op.Name, b.Index)
			case in.Op != OpCopy:
				holdsSCC = in.Op.Has(isa.ReadsSCC | isa.WritesSCC)
			}
		}
		if b.Branch != nil && b.Branch.Has(isa.ReadsSCC) && !holdsSCC {
			return fmt.Errorf("the branch of BB%d is parted from what sets SCC", b.Index)
		}
	}
	return nil
}
