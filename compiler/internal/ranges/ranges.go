// Package ranges bounds the values that a scalar can take.
//
// Every answer holds for all inputs, NaN and infinity included. An [Analysis]
// looks only at definitions, so it knows nothing of a loop's induction
// variable beyond its alignment. [Facts] are what branches add to that.
package ranges

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// maxDepth bounds the recursion. Queries come in program order, so the answers
// for deeper operands are mostly known already.
const maxDepth = 24

// An Analysis answers questions about one shader, and remembers its answers.
// It stays valid while values keep their meaning and their IDs.
type Analysis struct {
	shader *ir.Shader
	ints   answers[Int]
	floats answers[Float]
	depth  int
}

// New returns an analysis of s.
func New(s *ir.Shader) *Analysis { return &Analysis{shader: s} }

// answers holds those for the few values that have been asked about.
type answers[T Int | Float] struct {
	numbers []int32 // by ID, counted from 1
	list    []T
}

func (a *answers[T]) of(v *ir.Value) (answer T, known bool) {
	if int(v.ID) >= len(a.numbers) || a.numbers[v.ID] == 0 {
		return answer, false
	}
	return a.list[a.numbers[v.ID]-1], true
}

func (a *answers[T]) add(s *ir.Shader, v *ir.Value, answer T) {
	a.numbers = append(a.numbers, make([]int32, s.NumValues()-len(a.numbers))...)
	a.list = append(a.list, answer)
	a.numbers[v.ID] = int32(len(a.list))
}

// Int describes a value read as an unsigned integer.
type Int struct {
	Max   uint64
	Zeros int // how many low bits are always zero
}

// Mask returns the bits that may be set.
func (r Int) Mask() uint64 { return (1<<bits.Len64(r.Max) - 1) >> r.Zeros << r.Zeros }

// Int returns what is known of v as an unsigned integer.
func (a *Analysis) Int(v *ir.Value) Int {
	if v.IsConst() {
		return Int{v.Imm, bits.TrailingZeros64(v.Imm)}
	}
	r, ok := a.ints.of(v)
	if ok {
		return r
	}
	r = Int{Max: ir.Ones(v.Type.Bits)}
	if a.depth < maxDepth && v.Type.Comps == 1 {
		a.depth++
		r = Int{min(a.upper(v), r.Max), min(a.zeros(v), 64)}
		a.depth--
		a.ints.add(a.shader, v, r)
	}
	return r
}

// Alignment returns a power of two, at most 16, that divides the offset of a
// memory access.
func (a *Analysis) Alignment(v *ir.Value) uint32 {
	return 1 << min(a.Int(v.Offset()).Zeros, bits.TrailingZeros32(v.Base), 4)
}

const unbounded = ^uint64(0)

func product(x, y uint64) uint64 {
	if hi, lo := bits.Mul64(x, y); hi == 0 {
		return lo
	}
	return unbounded
}

func (a *Analysis) upper(v *ir.Value) uint64 {
	arg := func(i int) uint64 { return a.Int(v.Args[i]).Max }
	positive := func(i int) bool { return arg(i) < ir.SignBit(v.Args[i].Type.Bits) }
	switch v.Op {
	case ir.OpSysval:
		return a.sysvalMax(ir.Sysval(v.Imm))
	case ir.OpIAdd:
		if sum, carry := bits.Add64(arg(0), arg(1), 0); carry == 0 {
			return sum
		}
	case ir.OpIMul, ir.OpUMul24:
		return product(arg(0), arg(1))
	case ir.OpUMulHigh:
		return v.Eval([3]uint64{arg(0), arg(1)})
	case ir.OpIAnd, ir.OpUMin:
		return min(arg(0), arg(1))
	case ir.OpIOr, ir.OpIXor:
		return a.Int(v.Args[0]).Mask() | a.Int(v.Args[1]).Mask()
	case ir.OpUMax, ir.OpIMax:
		return max(arg(0), arg(1))
	case ir.OpIMin:
		if positive(0) && positive(1) {
			return min(arg(0), arg(1))
		}
	case ir.OpSelect:
		return max(arg(1), arg(2))
	case ir.OpIShl:
		if arg(1) < uint64(v.Type.Bits) {
			return product(arg(0), 1<<arg(1))
		}
	case ir.OpUShr, ir.OpUDiv:
		if v.Args[1].IsConst() && !v.Args[1].Is(0) {
			return v.Eval([3]uint64{arg(0), arg(1)})
		} else if v.Op == ir.OpUShr {
			return arg(0)
		}
	case ir.OpUMod:
		if v.Args[1].IsConst() {
			return min(arg(0), arg(1)-1)
		}
	case ir.OpUBfe:
		return 1<<min(arg(2), 31) - 1
	case ir.OpU2U, ir.OpB2I, ir.OpReadFirst, ir.OpSubscript:
		return arg(0)
	case ir.OpBitCount:
		return 64
	case ir.OpPhi:
		if v.Block.IsLoopHeader() {
			break
		}
		var most uint64
		for i := range v.Args {
			most = max(most, arg(i))
		}
		return most
	}
	return unbounded
}

func (a *Analysis) sysvalMax(s ir.Sysval) uint64 {
	switch s {
	case ir.LocalIDX, ir.LocalIDY, ir.LocalIDZ:
		return uint64(a.shader.Workgroup[s-ir.LocalIDX] - 1)
	case ir.SubgroupID:
		return uint64((a.shader.Lanes() - 1) / a.shader.WaveSize)
	case ir.PrimitiveSlot, ir.InvocationID, ir.PatchVertices:
		if a.shader.IsMerged() {
			return ir.MaxMergedLanes - 1
		}
	case ir.LaneID:
		return uint64(a.shader.WaveSize - 1)
	case ir.SampleID:
		return 15
	}
	return unbounded
}

func (a *Analysis) zeros(v *ir.Value) int {
	arg := func(i int) int { return a.Int(v.Args[i]).Zeros }
	switch v.Op {
	case ir.OpIAdd, ir.OpISub, ir.OpIOr, ir.OpIXor, ir.OpUMin, ir.OpUMax, ir.OpIMin, ir.OpIMax:
		return min(arg(0), arg(1))
	case ir.OpIMul, ir.OpUMul24:
		return arg(0) + arg(1)
	case ir.OpIAnd:
		return max(arg(0), arg(1))
	case ir.OpSelect:
		return min(arg(1), arg(2))
	case ir.OpIShl:
		if v.Args[1].IsConst() {
			return arg(0) + int(v.Args[1].Imm)%int(v.Type.Bits)
		}
		return arg(0)
	case ir.OpINeg, ir.OpU2U, ir.OpI2I, ir.OpReadFirst, ir.OpSubscript:
		return arg(0)
	case ir.OpPack64:
		return min(arg(0), 32)
	case ir.OpPhi:
		least := 64
		for i, src := range v.Args {
			switch {
			case v.From[i].ID < v.Block.ID:
				least = min(least, arg(i))
			case src.Op == ir.OpIAdd && src.Args[0] == v && src.Args[1].IsConst():
				least = min(least, bits.TrailingZeros64(src.Args[1].Imm))
			default:
				return 0
			}
		}
		return least
	}
	return 0
}
