package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// AtomicStore translates an OpAtomicStore.
func AtomicStore(t *value.Table) {
	p, ty := Pointer(t, 0)
	fence(t, releases)
	t.Store(withAccess(p, ir.Coherent|ir.Volatile), ty, t.Arg(3))
}

var (
	integerAtomics = map[spv.Op]ir.Atomic{
		spv.OpAtomicExchange: ir.AtomicSwap, spv.OpAtomicIAdd: ir.AtomicAdd, spv.OpAtomicSMin: ir.AtomicIMin,
		spv.OpAtomicUMin: ir.AtomicUMin, spv.OpAtomicSMax: ir.AtomicIMax, spv.OpAtomicUMax: ir.AtomicUMax,
		spv.OpAtomicAnd: ir.AtomicAnd, spv.OpAtomicOr: ir.AtomicOr, spv.OpAtomicXor: ir.AtomicXor,
	}
	floatAtomics = map[spv.Op]ir.Op{spv.OpAtomicFAddEXT: ir.OpFAdd, spv.OpAtomicFMinEXT: ir.OpFMin, spv.OpAtomicFMaxEXT: ir.OpFMax}
)

// Atomic translates the atomic instructions that have a result.
func Atomic(t *value.Table) (old *ir.Value) {
	p, ty := Pointer(t, 0)
	if ty.SSA.Comps != 1 || ty.SSA.Bits < 32 {
		panic(t.In.Unsupported())
	}
	data := func(i int) *ir.Value { return t.Typed(t.Arg(i), ty.SSA) }
	fence(t, releases)
	switch op := t.In.Op; op {
	case spv.OpAtomicLoad:
		old = t.Load(withAccess(p, ir.Coherent|ir.Volatile), ty).SSA
	case spv.OpAtomicCompareExchange, spv.OpAtomicCompareExchangeWeak:
		old = modify(t, p, ir.AtomicCompareSwap, t.Vec(data(4), data(5)))
	case spv.OpAtomicIIncrement:
		old = modify(t, p, ir.AtomicAdd, t.Const(ty.SSA, 1))
	case spv.OpAtomicIDecrement:
		old = modify(t, p, ir.AtomicAdd, t.Const(ty.SSA, ^uint64(0)))
	case spv.OpAtomicISub:
		old = modify(t, p, ir.AtomicAdd, t.ALU(ir.OpINeg, data(3)))
	case spv.OpAtomicFAddEXT, spv.OpAtomicFMinEXT, spv.OpAtomicFMaxEXT:
		old = modifyByRetrying(t, p, ty, floatAtomics[op], data(3))
	default:
		old = modify(t, p, integerAtomics[op], data(3))
	}
	fence(t, acquires)
	return old
}

// A Modifiable place allows atomic operations.
type Modifiable interface {
	// Modify emits one, and returns what the place held before.
	Modify(t *value.Table, op ir.Atomic, data *ir.Value) *ir.Value
}

// Modify implements [Modifiable].
func (m Address) Modify(t *value.Table, op ir.Atomic, data *ir.Value) *ir.Value {
	return m.Emit(t, spaceOps[m.Space].atomic, data.Type.Scalar(), uint64(op), data)
}

func modify(t *value.Table, p value.Place, op ir.Atomic, data *ir.Value) *ir.Value {
	m, ok := p.(Modifiable)
	if !ok {
		panic(t.Invalid("the pointer is not to shared memory, a buffer or an image"))
	}
	return m.Modify(t, op, data)
}

// modifyByRetrying applies any operation atomically, by swapping in its result
// until no other invocation has come between.
func modifyByRetrying(t *value.Table, p value.Place, ty *value.Type, op ir.Op, data *ir.Value) *ir.Value {
	guess := Snapshot(t, t.Load(withAccess(p, ir.Coherent|ir.Volatile), ty))
	retry := t.Loop()
	expected := t.Load(guess, ty).SSA
	old := modify(t, p, ir.AtomicCompareSwap, t.Vec(t.Exactly(op, expected, data), expected))
	t.Store(guess, ty, value.Value{SSA: old})
	t.If(t.ALU(ir.OpIEq, old, expected))
	t.Break()
	t.Leave(retry)
	return old
}
