package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// lowerALU rewrites arithmetic until the back end has an instruction, or a short
// fixed sequence, for all of it. What is left:
//
//   - integer arithmetic on 32 bits, without division, and logic on booleans;
//   - float arithmetic of any size;
//   - conversions between neighbouring float sizes, and between 32-bit integers
//     and 32-bit or 64-bit floats;
//   - truncation of any integer, and extension up to 32 bits;
//   - selects and moves between lanes of up to 32 bits, pack64 and high32.
//
// For example, an 8-bit a + b becomes u2u8(u2u32(a) + u2u32(b)).
func lowerALU(c *context) bool {
	progress := false
	// An expansion may itself need lowering.
	for expandLongDivision(c) || c.rewrite(lowerValue) {
		progress = true
	}
	return progress
}

func lowerValue(b *ir.Builder, v *ir.Value) *ir.Value {
	if !v.IsALU() && (!v.Has(ir.Subgroup) && v.Op != ir.OpQuadSwizzle || len(v.Args) == 0 || v.Op == ir.OpMatrixProduct) {
		return nil
	}
	op := v.Op
	if v.Combine != ir.OpInvalid {
		op = v.Combine
	}
	kind, size := op.Info().Args[op.SizedArg()].Kind, v.Args[v.Op.SizedArg()].Type.Bits
	switch {
	case v.Op == ir.OpSubscript:
		return v.Args[0]
	case v.Has(ir.Conversion):
		return lowerConversion(b, v)
	case v.Op == ir.OpFSign && size == 64:
		zero := b.Float(v.Type, 0)
		negative := b.ALU(ir.OpSelect, b.ALU(ir.OpFLt, v.Args[0], zero), b.Float(v.Type, -1), zero)
		return b.ALU(ir.OpSelect, b.ALU(ir.OpFLt, zero, v.Args[0]), b.Float(v.Type, 1), negative)
	case kind == ir.Float || size == 1 || v.Op == ir.OpHigh32:
		return nil
	case size == 64:
		return lowerInt64(b, v)
	case size < 32 && kind != ir.Untyped:
		return widen(b, v, op)
	case isDivision(v):
		return divide(b, v, quotient32)
	}
	return nil
}

// widen does an 8-bit or 16-bit integer operation in 32 bits. op is v's
// operation, or the one that v combines lanes with.
func widen(b *ir.Builder, v *ir.Value, op ir.Op) *ir.Value {
	size := v.Args[0].Type.Bits
	extend := ir.OpU2U
	if slices.Contains([]ir.Op{ir.OpIMulHigh, ir.OpIAbs, ir.OpIMin, ir.OpIMax, ir.OpIDiv, ir.OpIRem, ir.OpIShr, ir.OpILt, ir.OpIGe}, op) {
		extend = ir.OpI2I
	}
	args := make([]*ir.Value, len(v.Args))
	for i, a := range v.Args {
		args[i] = b.Convert(extend, 32, a)
		if a.Type.Bits == 32 {
			args[i] = b.ALU(ir.OpIAnd, a, b.Word(uint32(size-1))) // a shift count
		}
	}
	var wide *ir.Value
	switch {
	case v.Op == ir.OpIMulHigh || v.Op == ir.OpUMulHigh:
		wide = b.ALU(ir.OpUShr, b.ALU(ir.OpIMul, args...), b.Word(uint32(size)))
	case v.Op == ir.OpBitReverse:
		wide = b.ALU(ir.OpUShr, b.ALU(v.Op, args...), b.Word(uint32(32-size)))
	case v.IsALU():
		wide = b.ALU(v.Op, args...)
	default:
		wide = b.Emit(v.Op, ir.Word, v.Attr, args...)
		if op == ir.OpIMin || op == ir.OpIMax {
			// An exclusive scan yields the identity, which must be the narrow one.
			wide = b.ALU(op, wide, b.Word(uint32(ir.Signed(size, op.Identity(size)))))
		}
	}
	return b.Convert(ir.OpU2U, v.Type.Bits, wide)
}

func lowerConversion(b *ir.Builder, v *ir.Value) *ir.Value {
	x, to := v.Args[0], v.Type.Bits
	from := x.Type.Bits
	switch v.Op {
	case ir.OpF2F:
		if from != 32 && to != 32 && from != to {
			return b.Convert(v.Op, to, b.Convert(v.Op, 32, x))
		}
	case ir.OpF2I, ir.OpF2U:
		switch {
		case from == 16:
			return b.Convert(v.Op, to, b.Convert(ir.OpF2F, 32, x))
		case to < 32:
			return b.Convert(ir.OpU2U, to, b.Convert(v.Op, 32, x))
		case to == 64:
			return floatToInt64(b, v.Op, x)
		}
	case ir.OpI2F, ir.OpU2F:
		switch {
		case to == 16:
			return b.Convert(ir.OpF2F, to, b.Convert(v.Op, 32, x))
		case from < 32 && v.Op == ir.OpI2F:
			return b.Convert(v.Op, to, b.Convert(ir.OpI2I, 32, x))
		case from < 32:
			return b.Convert(v.Op, to, b.Convert(ir.OpU2U, 32, x))
		case from == 64:
			return int64ToFloat(b, v.Op, to, x)
		}
	case ir.OpB2F:
		if to == 64 {
			return b.ALU(ir.OpSelect, x, b.Float(v.Type, 1), b.Float(v.Type, 0))
		}
	default:
		if to == 64 && from < 64 {
			low, high := b.Convert(v.Op, 32, x), b.Word(0)
			if v.Op == ir.OpI2I {
				high = b.ALU(ir.OpIShr, low, b.Word(31))
			}
			return b.ALU(ir.OpPack64, low, high)
		}
	}
	return nil
}
