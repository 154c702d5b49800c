package rules

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/ranges"
)

// A condition is a test on the value that a variable or an operation matched.
type condition struct {
	name  string
	holds test
}

type test func(a *ranges.Analysis, v *ir.Value) bool

var conditions = map[string]test{
	"is_const":     func(_ *ranges.Analysis, v *ir.Value) bool { return v.IsConst() },
	"is_not_const": func(_ *ranges.Analysis, v *ir.Value) bool { return !v.IsConst() },
	"is_not_fsign": func(_ *ranges.Analysis, v *ir.Value) bool {
		return v.Op != ir.OpFSign && (v.Op != ir.OpFNeg || v.Args[0].Op != ir.OpFSign)
	},
	"is_not_bool":          func(_ *ranges.Analysis, v *ir.Value) bool { return v.Type.Bits != 1 },
	"is_used_once":         func(_ *ranges.Analysis, v *ir.Value) bool { return v.UsedOnce() },
	"is_only_used_by_fadd": func(_ *ranges.Analysis, v *ir.Value) bool { return onlyAdded(v) },

	"is_power_of_two": constant(func(x uint64) bool { return bits.OnesCount64(x) == 1 }),
	"is_low_mask":     constant(func(x uint64) bool { return x != 0 && x&(x+1) == 0 && x < 1<<31 }),

	"is_u5":  func(a *ranges.Analysis, v *ir.Value) bool { return a.Int(v).Max < 1<<5 },
	"is_u8":  func(a *ranges.Analysis, v *ir.Value) bool { return a.Int(v).Max < 1<<8 },
	"is_u16": func(a *ranges.Analysis, v *ir.Value) bool { return a.Int(v).Max < 1<<16 },
	"is_u24": func(a *ranges.Analysis, v *ir.Value) bool { return a.Int(v).Max < 1<<24 },
	"is_sign_clear": func(a *ranges.Analysis, v *ir.Value) bool {
		return a.Int(v).Max < ir.SignBit(v.Type.Bits)
	},

	"is_finite":       float(ranges.Float.Finite),
	"is_a_number":     float(func(r ranges.Float) bool { return !r.NaN }),
	"is_integral":     float(func(r ranges.Float) bool { return r.Integral }),
	"is_not_negative": float(func(r ranges.Float) bool { return r.Min >= 0 }),
	"is_not_positive": float(func(r ranges.Float) bool { return r.Max <= 0 }),
	"is_zero_to_one":  float(func(r ranges.Float) bool { return r.Min >= 0 && r.Max <= 1 }),
}

func constant(ok func(uint64) bool) test {
	return func(_ *ranges.Analysis, v *ir.Value) bool { return v.IsConst() && ok(v.Imm) }
}

func float(ok func(ranges.Float) bool) test {
	return func(a *ranges.Analysis, v *ir.Value) bool { return ok(a.Float(v)) }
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
