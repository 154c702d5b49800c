package isel

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/alu"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// chooseBanks finds, by value, what the vector units will compute. Besides the
// divergent values, that is what the scalar unit cannot, and what follows from it.
//
// A uniform integer would so keep all arithmetic on it from the scalar unit,
// as the float reciprocal in a division does. Where enough arithmetic follows,
// chooseBanks has that take the value from a read_first.
func chooseBanks(s *ir.Shader) (inVGPRs []bool) {
	for v := range s.Values() {
		if !v.Divergent && v.Type.Comps == 1 && v.Type.Bits > 1 && v.Type.Bits < 64 && comesFromVectorUnit(v) && scalarWork(v, minScalarWork) == minScalarWork {
			readFirst(s, v)
		}
	}
	inVGPRs = make([]bool, s.NumValues())
	inVGPR := func(v *ir.Value) bool { return inVGPRs[v.ID] && v.Type != ir.Bool }
	for again := true; again; {
		again = false
		for v := range s.Values() {
			switch {
			case inVGPRs[v.ID] || v.Type == ir.Void:
				continue
			case v.Divergent || needsVectorUnit(v):
				inVGPRs[v.ID] = true
			case v.IsLoad() || v.Has(ir.Subgroup) || v.Op == ir.OpBufferSize || v.Op == ir.OpSceneAddress:
			case takesCondition(v) && inVGPRs[v.Args[0].ID] && scalarWork(v, 1) == 0:
				// A mask from the vector unit takes a test to get into SCC.
				inVGPRs[v.ID] = true
			default:
				inVGPRs[v.ID] = slices.ContainsFunc(v.Args, inVGPR)
			}
			again = again || inVGPR(v) && slices.ContainsFunc(v.Uses, func(u ir.Use) bool { return u.User.Block.ID <= v.Block.ID && u.User.Op == ir.OpPhi })
		}
	}
	return inVGPRs
}

// minScalarWork is how many instructions must leave the vector unit to pay for
// the one that reads a lane.
const minScalarWork = 2

// needsVectorUnit reports whether v does, even if it is uniform.
func needsVectorUnit(v *ir.Value) bool {
	return v.Has(ir.Quad|ir.Image) && !memory.IsImageQuery(v) || alu.NeedsVALU(v) || v.IsLoad() && !memory.IsScalarLoad(v)
}

func comesFromVectorUnit(v *ir.Value) bool {
	v, _ = v.Component(0)
	return needsVectorUnit(v)
}

func takesCondition(v *ir.Value) bool {
	return v.Op == ir.OpSelect || v.Op == ir.OpB2I || v.Op == ir.OpB2F
}

// isScalarArithmetic reports whether v is uniform arithmetic on integers.
func isScalarArithmetic(v *ir.Value) bool {
	return !v.Divergent && v.Args[0].Type != ir.Bool &&
		(mir.IntegerOps[v.Op].Vector != nil || slices.Contains([]ir.Op{ir.OpINeg, ir.OpIAbs, ir.OpBitCount, ir.OpFunnel, ir.OpU2U, ir.OpI2I}, v.Op))
}

// scalarWork counts, up to a limit, the instructions that could be scalar if v were.
func scalarWork(v *ir.Value, limit int) (n int) {
	for _, u := range v.Uses {
		switch user := u.User; {
		case n >= limit:
		case memory.IsScalarLoad(user):
			return limit
		case !isScalarArithmetic(user):
		case user.Op == ir.OpU2U || user.Op == ir.OpI2I:
			n += scalarWork(user, limit-n)
		default:
			n += 1 + scalarWork(user, limit-n-1)
		}
	}
	return min(n, limit)
}

// readFirst gives the scalar users of v a copy of it in an SGPR.
func readFirst(s *ir.Shader, v *ir.Value) {
	uses := slices.Clone(v.Uses)
	scalar := s.At(ir.After(v)).Emit(ir.OpReadFirst, v.Type, ir.Attr{}, v)
	for _, u := range uses {
		if isScalarArithmetic(u.User) || memory.IsScalarLoad(u.User) || u.User.Op == ir.OpPhi && !u.User.Divergent {
			u.User.SetArg(int(u.Index), scalar)
		}
	}
}
