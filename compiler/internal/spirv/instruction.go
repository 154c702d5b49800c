package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// instruction translates anything in a block but control flow.
func (t *translator) instruction() {
	t.spend(1)
	if t.in.Type == 0 {
		t.statement()
		return
	}
	q := t.qualifiers(t.in.Result)
	if q.rounding != spv.FPRoundingModeRTE {
		panic(fault.Unsupported.Errorf("%s with a rounding mode other than to nearest even", t.in.Op))
	}
	t.Exact = q.has(spv.DecorationNoContraction) || q.has(spv.DecorationFPFastMathMode) && isStrict(q.fastMath)
	t.define(t.expression(), q)
	t.Exact = false
}

// statement translates an instruction that has no result.
func (t *translator) statement() {
	switch t.in.Op {
	case spv.OpStore:
		p, ty := t.pointer(0)
		t.store(t.withOperands(p, 2), ty, t.arg(1))
	case spv.OpCopyMemory:
		to, ty := t.pointer(0)
		from, _ := t.pointer(1)
		t.store(t.withOperands(to, 2), ty, t.load(t.withOperands(from, 2), ty))
	case spv.OpAtomicStore:
		t.atomicStore()
	case spv.OpImageWrite:
		t.imageWrite()
	case spv.OpControlBarrier:
		t.controlBarrier()
	case spv.OpMemoryBarrier:
		t.memoryBarrier()
	case spv.OpDemoteToHelperInvocation:
		t.kill(ir.OpDemoteIf)
	case spv.OpEmitVertex, spv.OpEmitStreamVertex:
		t.outputs.emitVertex()
	case spv.OpEndPrimitive, spv.OpEndStreamPrimitive:
		t.outputs.endPrimitive()
	case spv.OpSetMeshOutputsEXT:
		t.rings.storeCounts(ir.Mesh, 2)
	case spv.OpAssumeTrueKHR, spv.OpLifetimeStart, spv.OpLifetimeStop:
		// Hints.
	default:
		panic(t.in.unsupported())
	}
}

// expression translates an instruction that has a result.
func (t *translator) expression() value {
	switch op := t.in.Op; {
	case op == spv.OpLoad:
		p, ty := t.pointer(0)
		return t.load(t.withOperands(p, 1), ty)
	case op == spv.OpAccessChain, op == spv.OpInBoundsAccessChain, op == spv.OpPtrAccessChain:
		return t.accessChain(t.paths.inLoop())
	case op == spv.OpVariable:
		return value{place: t.variable()}
	case op == spv.OpPhi:
		return t.load(t.phi(t.in), t.resultType())
	case op == spv.OpExtInst:
		return t.extended()
	case op == spv.OpArrayLength:
		return value{ssa: t.arrayLength()}
	case op == spv.OpIsHelperInvocationEXT:
		return value{ssa: t.isHelper()}
	case op == spv.OpImageTexelPointer:
		return value{place: t.texelPointer()}
	case op == spv.OpSampledImage, op == spv.OpImage:
		return value{handle: t.pairImage()}
	case op >= spv.OpImageSampleImplicitLod && op <= spv.OpImageQuerySamples:
		return value{ssa: t.imageRead()}
	case op >= spv.OpImageSparseSampleImplicitLod && op <= spv.OpImageSparseDrefGather, op == spv.OpImageSparseRead:
		return t.pair(t.sparseRead())
	case op == spv.OpImageSparseTexelsResident:
		return value{ssa: t.with(ir.OpIEq, t.scalar(0), 0)}
	case op >= spv.OpDPdx && op <= spv.OpFwidthCoarse:
		return value{ssa: t.derivative()}
	case op >= spv.OpAtomicLoad && op <= spv.OpAtomicXor, op == spv.OpAtomicFAddEXT, op == spv.OpAtomicFMinEXT, op == spv.OpAtomicFMaxEXT:
		return value{ssa: t.atomic()}
	case op >= spv.OpGroupNonUniformElect && op <= spv.OpGroupNonUniformQuadSwap, op == spv.OpGroupNonUniformRotateKHR:
		return value{ssa: t.subgroup(op, 1)}
	case olderSubgroupOps[op] != spv.OpNop:
		return value{ssa: t.subgroup(olderSubgroupOps[op], 0)}
	}
	return t.compute()
}

// allFastMath has the flags of FPFastMathMode that together allow what the
// optimiser does to an inexact operation: NotNaN, NotInf, NSZ, AllowRecip,
// AllowContract, AllowReassoc and AllowTransform.
const allFastMath = 0x7000f

// isStrict reports whether fast-math flags withhold any of those.
func isStrict(flags uint32) bool {
	const fast = 0x10 // the older name for them all
	return flags&fast == 0 && flags&allFastMath != allFastMath
}
