package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

func (t *table) atomicStore() {
	p, ty := t.pointer(0)
	t.fence(releases)
	t.store(withAccess(p, ir.Coherent|ir.Volatile), ty, t.arg(3))
}

var (
	integerAtomics = map[spv.Op]ir.Atomic{
		spv.OpAtomicExchange: ir.AtomicSwap, spv.OpAtomicIAdd: ir.AtomicAdd, spv.OpAtomicSMin: ir.AtomicIMin,
		spv.OpAtomicUMin: ir.AtomicUMin, spv.OpAtomicSMax: ir.AtomicIMax, spv.OpAtomicUMax: ir.AtomicUMax,
		spv.OpAtomicAnd: ir.AtomicAnd, spv.OpAtomicOr: ir.AtomicOr, spv.OpAtomicXor: ir.AtomicXor,
	}
	floatAtomics = map[spv.Op]ir.Op{spv.OpAtomicFAddEXT: ir.OpFAdd, spv.OpAtomicFMinEXT: ir.OpFMin, spv.OpAtomicFMaxEXT: ir.OpFMax}
)

func (t *table) atomic() (old *ir.Value) {
	p, ty := t.pointer(0)
	if ty.ssa.Comps != 1 || ty.ssa.Bits < 32 {
		panic(t.in.unsupported())
	}
	data := func(i int) *ir.Value { return t.typed(t.arg(i), ty.ssa) }
	t.fence(releases)
	switch op := t.in.Op; op {
	case spv.OpAtomicLoad:
		old = t.load(withAccess(p, ir.Coherent|ir.Volatile), ty).ssa
	case spv.OpAtomicCompareExchange, spv.OpAtomicCompareExchangeWeak:
		old = t.modify(p, ir.AtomicCompareSwap, t.vec(data(4), data(5)))
	case spv.OpAtomicIIncrement:
		old = t.modify(p, ir.AtomicAdd, t.constant(ty.ssa, 1))
	case spv.OpAtomicIDecrement:
		old = t.modify(p, ir.AtomicAdd, t.constant(ty.ssa, ^uint64(0)))
	case spv.OpAtomicISub:
		old = t.modify(p, ir.AtomicAdd, t.alu(ir.OpINeg, data(3)))
	case spv.OpAtomicFAddEXT, spv.OpAtomicFMinEXT, spv.OpAtomicFMaxEXT:
		old = t.modifyByRetrying(p, ty, floatAtomics[op], data(3))
	default:
		old = t.modify(p, integerAtomics[op], data(3))
	}
	t.fence(acquires)
	return old
}

// A modifiable place allows atomic operations.
type modifiable interface {
	// modify emits one, and returns what the place held before.
	modify(t *table, op ir.Atomic, data *ir.Value) *ir.Value
}

func (m memory) modify(t *table, op ir.Atomic, data *ir.Value) *ir.Value {
	return m.emit(t, spaceOps[m.space].atomic, data.Type.Scalar(), uint64(op), data)
}

func (t *table) modify(p place, op ir.Atomic, data *ir.Value) *ir.Value {
	m, ok := p.(modifiable)
	if !ok {
		panic(t.invalid("the pointer is not to shared memory, a buffer or an image"))
	}
	return m.modify(t, op, data)
}

// modifyByRetrying applies any operation atomically, by swapping in its result
// until no other invocation has come between.
func (t *table) modifyByRetrying(p place, ty *typ, op ir.Op, data *ir.Value) *ir.Value {
	guess := t.snapshot(t.load(withAccess(p, ir.Coherent|ir.Volatile), ty))
	retry := t.Loop()
	expected := t.load(guess, ty).ssa
	old := t.modify(p, ir.AtomicCompareSwap, t.vec(t.exactly(op, expected, data), expected))
	t.store(guess, ty, value{ssa: old})
	t.If(t.alu(ir.OpIEq, old, expected))
	t.Break()
	t.Leave(retry)
	return old
}
