package rules

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
)

// A condition is a test on the value that a variable or an operation matched.
type condition struct {
	name  string
	holds func(a *ranges.Analysis, v *ir.Value) bool
	// isStructural says that it tells when a rule pays, and nothing about the value.
	isStructural bool
}

var conditions = map[string]condition{
	"is_const":     structure((*ir.Value).IsConst),
	"is_not_const": structure(func(v *ir.Value) bool { return !v.IsConst() }),
	"is_fmul":      structure(func(v *ir.Value) bool { return comesFrom(v, ir.OpFMul) }),
	"is_not_fmul":  structure(func(v *ir.Value) bool { return !comesFrom(v, ir.OpFMul) }),
	"is_not_fsign": structure(func(v *ir.Value) bool { return !comesFrom(v, ir.OpFSign) }),

	"is_used_once":          structure((*ir.Value).UsedOnce),
	"is_only_used_by_fadd":  structure(onlyAdded),
	"is_only_used_by_iadd":  structure(func(v *ir.Value) bool { return onlyUsedBy(v, ir.OpIAdd) }),
	"is_used_by_non_fsat":   structure(func(v *ir.Value) bool { return !onlyUsedBy(v, ir.OpFSat) }),
	"is_used_by_if":         structure(decidesBranch),
	"is_not_used_by_if":     structure(func(v *ir.Value) bool { return !decidesBranch(v) }),
	"is_only_used_as_float": structure(onlyUsedAsFloat),
	"is_used_as_bits":       structure(usedAsBits),

	"is_not_bool":       {holds: func(_ *ranges.Analysis, v *ir.Value) bool { return v.Type.Bits != 1 }},
	"is_not_const_zero": {holds: func(_ *ranges.Analysis, v *ir.Value) bool { return !v.Is(0) && !v.Is(ir.SignBit(v.Type.Bits)) }},

	"is_power_of_two":     constant(func(x uint64, _ uint8) bool { return bits.OnesCount64(x) == 1 }),
	"is_neg_power_of_two": constant(func(x uint64, n uint8) bool { return x > ir.SignBit(n) && bits.OnesCount64(-x&ir.Ones(n)) == 1 }),
	"is_bitcount2":        constant(func(x uint64, _ uint8) bool { return bits.OnesCount64(x) == 2 }),
	"is_low_mask":         constant(func(x uint64, _ uint8) bool { return x != 0 && x&(x+1) == 0 && x < 1<<31 }),
	"is_odd":              constant(func(x uint64, _ uint8) bool { return x%2 == 1 }),

	"is_unsigned_multiple_of_4":  constant(func(x uint64, _ uint8) bool { return x%4 == 0 }),
	"is_5lsb_not_zero":           constant(func(x uint64, _ uint8) bool { return x%32 != 0 }),
	"is_first_5_bits_uge_2":      constant(func(x uint64, _ uint8) bool { return x%32 >= 2 }),
	"is_upper_half_zero":         constant(func(x uint64, n uint8) bool { return x>>(n/2) == 0 }),
	"is_lower_half_zero":         constant(func(x uint64, n uint8) bool { return x&ir.Ones(n/2) == 0 }),
	"is_upper_half_negative_one": constant(func(x uint64, n uint8) bool { return x>>(n/2) == ir.Ones(n/2) }),
	"is_lower_half_negative_one": constant(func(x uint64, n uint8) bool { return ^x&ir.Ones(n/2) == 0 }),

	"is_nan":           floatConstant(math.IsNaN),
	"is_negative_zero": floatConstant(func(x float64) bool { return x == 0 && math.Signbit(x) }),
	"is_gt_0_and_lt_1": floatConstant(func(x float64) bool { return x > 0 && x < 1 }),

	"is_u5":  fitsIn(5),
	"is_u8":  fitsIn(8),
	"is_u16": fitsIn(16),
	"is_u24": fitsIn(24),

	"is_sign_clear": {holds: func(a *ranges.Analysis, v *ir.Value) bool { return a.Int(v).Max < ir.SignBit(v.Type.Bits) }},

	"is_finite":       float(ranges.Float.Finite),
	"is_a_number":     float(func(r ranges.Float) bool { return !r.NaN }),
	"is_integral":     float(func(r ranges.Float) bool { return r.Integral }),
	"is_not_negative": float(func(r ranges.Float) bool { return r.Min >= 0 }),
	"is_not_positive": float(func(r ranges.Float) bool { return r.Max <= 0 }),
	"is_gt_zero":      float(func(r ranges.Float) bool { return r.Min > 0 }),
	"is_lt_zero":      float(func(r ranges.Float) bool { return r.Max < 0 }),
	"is_not_zero":     float(func(r ranges.Float) bool { return r.Min > 0 || r.Max < 0 }),
	"is_zero_to_one":  float(func(r ranges.Float) bool { return r.Min >= 0 && r.Max <= 1 }),
}

func structure(ok func(*ir.Value) bool) condition {
	return condition{holds: func(_ *ranges.Analysis, v *ir.Value) bool { return ok(v) }, isStructural: true}
}

func constant(ok func(x uint64, size uint8) bool) condition {
	return condition{holds: func(_ *ranges.Analysis, v *ir.Value) bool { return v.IsConst() && ok(v.Imm, v.Type.Bits) }}
}

func floatConstant(ok func(float64) bool) condition {
	return constant(func(x uint64, size uint8) bool { return size >= 16 && ok(ir.FloatValue(size, x)) })
}

func fitsIn(size int) condition {
	return condition{holds: func(a *ranges.Analysis, v *ir.Value) bool { return a.Int(v).Max < 1<<size }}
}

func float(ok func(ranges.Float) bool) condition {
	return condition{holds: func(a *ranges.Analysis, v *ir.Value) bool { return ok(a.Float(v)) }}
}

// comesFrom reports whether v is the result of an operation, negated or not.
func comesFrom(v *ir.Value, op ir.Op) bool {
	return v.Op == op || v.Op == ir.OpFNeg && v.Args[0].Op == op
}

func onlyUsedBy(v *ir.Value, op ir.Op) bool {
	return !slices.ContainsFunc(v.Uses, func(u ir.Use) bool { return u.User.Op != op })
}

func decidesBranch(v *ir.Value) bool {
	return slices.ContainsFunc(v.Uses, func(u ir.Use) bool { return u.User.Op == ir.OpBranch })
}

func onlyUsedAsFloat(v *ir.Value) bool {
	return !slices.ContainsFunc(v.Uses, func(u ir.Use) bool {
		return !u.User.IsALU() || u.User.Op.Info().Args[u.Index].Kind != ir.Float
	})
}

// usedAsBits reports whether something other than arithmetic reads v.
func usedAsBits(v *ir.Value) bool {
	return slices.ContainsFunc(v.Uses, func(u ir.Use) bool { return !u.User.IsALU() })
}

// onlyAdded reports whether every use of v, negated or not, is an addition.
func onlyAdded(v *ir.Value) bool {
	for _, u := range v.Uses {
		if u.User.Op != ir.OpFAdd && (u.User.Op != ir.OpFNeg || !onlyAdded(u.User)) {
			return false
		}
	}
	return true
}
