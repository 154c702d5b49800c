package ir

import (
	"math"
	"math/big"
)

// LaunchTruncates reports whether a wave is launched with the hardware rounding floats
// of a size toward zero. Those of 16 and of 64 bits share a setting.
func (i *Interface) LaunchTruncates(size uint8) bool {
	if size == 32 {
		return i.RoundToZero&32 != 0
	}
	return i.RoundToZero&(16|64) != 0
}

// Truncates reports whether an operation with a result of some size rounds toward zero.
// Those that the hardware only approximates ignore the setting.
func (i *Interface) Truncates(op Op, size uint8) bool {
	if i.RoundToZero == 0 {
		return false
	}
	switch op {
	case OpFAdd, OpFMul, OpFFma, OpFLdexp, OpF2F, OpI2F, OpU2F:
		return i.LaunchTruncates(size)
	case OpPkAdd, OpPkMul, OpPkFma:
		return i.LaunchTruncates(16)
	}
	return false
}

var halfOps = map[Op]Op{OpPkAdd: OpFAdd, OpPkMul: OpFMul, OpPkFma: OpFFma}

// EvalTowardZero is [Op.Eval] for an operation that [Interface.Truncates].
func (op Op) EvalTowardZero(dst, src uint8, a, b, c uint64) uint64 {
	if half, isPair := halfOps[op]; isPair {
		low := half.EvalTowardZero(16, 16, a&0xffff, b&0xffff, c&0xffff)
		return low | half.EvalTowardZero(16, 16, a>>16, b>>16, c>>16)<<16
	}
	nearest := op.Eval(dst, src, a, b, c)
	exact := op.unrounded(src, a, b, c)
	if exact != nil && big.NewFloat(math.Abs(FloatValue(dst, nearest))).Cmp(exact.Abs(exact)) > 0 {
		return nearest - 1
	}
	return nearest
}

// unrounded returns a result in enough bits to place it among doubles, or nil if an
// operand is not finite.
func (op Op) unrounded(size uint8, a, b, c uint64) *big.Float {
	result := new(big.Float).SetPrec(128).SetMode(big.ToZero)
	switch op {
	case OpI2F:
		return result.SetInt64(Signed(size, a))
	case OpU2F:
		return result.SetUint64(a)
	}
	var x [3]*big.Float
	for i, operand := range ops[op].Args {
		if operand.Kind != Float {
			break
		}
		f := FloatValue(size, [...]uint64{a, b, c}[i])
		if f-f != 0 {
			return nil
		}
		x[i] = big.NewFloat(f)
	}
	switch op {
	case OpFAdd:
		return result.Add(x[0], x[1])
	case OpFMul:
		return result.Mul(x[0], x[1])
	case OpFFma:
		return result.Add(result.Mul(x[0], x[1]), x[2])
	case OpFLdexp:
		return result.SetMantExp(x[0], int(min(max(Signed(32, b), -4096), 4096)))
	}
	return x[0]
}
