package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// phisToScalar splits vector phis. Movs in the predecessors pick the
// components, and a vec after the phis joins them.
//
//	v = phi(a, b)    becomes    v = vec(phi(a.x, b.x), phi(a.y, b.y))
//
// A phi that stays a vector needs adjacent registers, and a copy for each
// component that is computed elsewhere. One that is split needs a copy for each
// component that arrives in a vector, as a texture read's do. The option says
// how that is weighed.
func phisToScalar(c *context, mode string) bool {
	return splitPhis(c, phiWidths[mode])
}

// A phiWidth returns the number of components that a phi's pieces should have,
// or 0 to leave it.
type phiWidth func(phi *ir.Value) int

var phiWidths = map[string]phiWidth{
	"any-source":   scalarIf(func(phi *ir.Value) bool { return slices.Contains(scalarizableSources(phi, false), true) }),
	"any-or-undef": scalarIf(func(phi *ir.Value) bool { return slices.Contains(scalarizableSources(phi, true), true) }),
	"all-sources":  scalarIf(func(phi *ir.Value) bool { return !slices.Contains(scalarizableSources(phi, true), false) }),
	"always":       func(*ir.Value) int { return 1 },
	"by-width": func(phi *ir.Value) int {
		if phi.Type.Bits == 1 {
			return 1
		}
		return 64 / int(phi.Type.Bits)
	},
}

func scalarIf(split func(*ir.Value) bool) phiWidth {
	return func(phi *ir.Value) int {
		if split(phi) {
			return 1
		}
		return 0
	}
}

func scalarizableSources(phi *ir.Value, undefCounts bool) []bool {
	verdicts := make([]bool, len(phi.Args))
	for i, src := range phi.Args {
		switch src.Op {
		case ir.OpUndef:
			verdicts[i] = undefCounts
		case ir.OpPhi:
			// An earlier phi has had its turn, and stayed a vector. One that
			// arrives along the back edge has not, and will likely be split.
			verdicts[i] = phi.From[i].ID >= phi.Block.ID
		case ir.OpLoadInput, ir.OpInterpolate:
			verdicts[i] = true
		case ir.OpLoadVar, ir.OpLoadScratch:
			// A variable may yet turn into something that cannot be split.
		default:
			verdicts[i] = src.IsALU() || src.IsVec() || src.IsMov() || src.IsLoad()
		}
	}
	return verdicts
}

func splitPhis(c *context, width phiWidth) bool {
	progress := false
	for _, block := range c.Blocks {
		for _, phi := range slices.Collect(block.Phis()) {
			if phi.Type.Comps == 1 {
				continue
			}
			if n := width(phi); n > 0 && n < int(phi.Type.Comps) {
				splitPhi(c, phi, n)
				progress = true
			}
		}
	}
	return progress
}

func splitPhi(c *context, phi *ir.Value, width int) {
	var pieces, comps []*ir.Value
	for picked := range slices.Chunk([]int{0, 1, 2, 3}[:phi.Type.Comps], width) {
		pieces = append(pieces, narrowPhi(c, phi, picked))
	}
	b := c.At(phi.Block.Start())
	for _, piece := range pieces {
		comps = append(comps, b.Split(piece)...)
	}
	phi.Replace(b.Vec(comps...))
}

// narrowPhi returns a new phi of some of phi's components.
func narrowPhi(c *context, phi *ir.Value, picked []int) *ir.Value {
	piece := c.NewPhi(phi.Block, phi.Type.Vector(len(picked)))
	for i, src := range phi.Args {
		b := c.At(phi.From[i].End())
		if src.IsUndef() {
			piece.AddSource(phi.From[i], b.Undef(piece.Type))
		} else {
			piece.AddSource(phi.From[i], b.Mov(src, picked...))
		}
	}
	return piece
}
