package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

const (
	acquires = spv.MemorySemanticsAcquire | spv.MemorySemanticsAcquireRelease | spv.MemorySemanticsSequentiallyConsistent
	releases = spv.MemorySemanticsRelease | spv.MemorySemanticsAcquireRelease | spv.MemorySemanticsSequentiallyConsistent
)

// orderedBy returns the memory that some semantics name.
func orderedBy(s spv.MemorySemantics) (b ir.Barrier) {
	if s&spv.MemorySemanticsWorkgroupMemory != 0 {
		b |= ir.BarrierShared
	}
	if s&(spv.MemorySemanticsUniformMemory|spv.MemorySemanticsCrossWorkgroupMemory|spv.MemorySemanticsImageMemory) != 0 {
		b |= ir.BarrierDevice
	}
	return b
}

func (t *translator) barrier(b ir.Barrier) {
	if b != 0 {
		t.b.Emit(ir.OpBarrier, ir.Void, ir.Attr{Imm: uint64(b)})
	}
}

func (t *translator) controlBarrier() {
	b := orderedBy(spv.MemorySemantics(t.literal(2)))
	if spv.Scope(t.literal(0)) == spv.ScopeWorkgroup && t.options.Stage.HasWorkgroups() {
		// Early versions of glslang gave barrier() no semantics.
		b |= ir.BarrierWorkgroup | ir.BarrierShared
	}
	if stage := t.options.Stage; stage == ir.TessControl || stage == ir.Task || stage == ir.Mesh {
		b |= ir.BarrierDevice // for the rings; a patch is within one wave
	}
	t.barrier(b)
}

// fence emits the barrier that an atomic instruction's semantics ask for, if
// they include one of some orders.
func (t *translator) fence(orders spv.MemorySemantics) {
	if s := spv.MemorySemantics(t.literal(2)); s&orders != 0 {
		t.barrier(orderedBy(s))
	}
}

func (t *translator) atomicStore() {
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

func (t *translator) atomic() (old *ir.Value) {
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

func (t *translator) modify(p place, op ir.Atomic, data *ir.Value) *ir.Value {
	switch p := p.(type) {
	case memory:
		return p.emit(t, spaceOps[p.space].atomic, data.Type.Scalar(), uint64(op), data)
	case texel:
		p.set(ir.TexData, data)
		return p.emit(t, ir.OpImageAtomic, data.Type.Scalar(), uint64(op))
	}
	panic(t.invalid("the pointer is not to shared memory, a buffer or an image"))
}

// modifyByRetrying applies any operation atomically, by swapping in its result
// until no other invocation has come between.
func (t *translator) modifyByRetrying(p place, ty *typ, op ir.Op, data *ir.Value) *ir.Value {
	guess := t.snapshot(t.load(withAccess(p, ir.Coherent|ir.Volatile), ty))
	retry := t.b.Loop()
	expected := t.load(guess, ty).ssa
	old := t.modify(p, ir.AtomicCompareSwap, t.vec(t.exactly(op, expected, data), expected))
	t.store(guess, ty, value{ssa: old})
	t.b.If(t.alu(ir.OpIEq, old, expected))
	t.b.Break()
	t.b.Leave(retry)
	return old
}
