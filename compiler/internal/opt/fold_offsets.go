package opt

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
)

// maxBase keeps a folded offset within what a scalar load can encode.
const maxBase = 1 << 19

// foldOffsets moves a constant that is added to an offset into the access's
// base. The hardware adds that for nothing, and accesses that differ only in
// their base can be compared and merged.
//
//	load [x + 64]    becomes    load [x] base=64
func foldOffsets(c *context) bool {
	analysis := ranges.New(c.Shader)
	progress := false
	for v := range c.Values() {
		if v.Space() == ir.NoSpace {
			continue
		}
		for {
			rest, constant := splitOffset(v.Offset())
			if constant == 0 || constant >= maxBase || uint64(v.Base)+constant >= maxBase {
				break
			}
			// A scalar load adds its base without wrapping at 32 bits.
			if rest != nil && !v.Has(ir.Reads|ir.Writes) && analysis.Int(rest).Max >= 1<<32-maxBase {
				break
			}
			if rest == nil {
				rest = c.At(ir.Before(v)).Const(v.Offset().Type, 0)
			}
			v.SetArg(v.OffsetArg(), rest)
			v.Base += uint32(constant)
			progress = true
		}
	}
	return progress
}

// splitOffset returns the variable part of an offset, if any, and the constant part.
func splitOffset(offset *ir.Value) (*ir.Value, uint64) {
	if offset.IsConst() {
		return nil, offset.Imm
	}
	for i, a := range offset.Args {
		if offset.Op == ir.OpIAdd && a.IsConst() {
			return offset.Args[1-i], a.Imm
		}
	}
	return offset, 0
}
