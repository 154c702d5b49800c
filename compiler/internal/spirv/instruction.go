package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// instruction translates anything in a block but control flow.
func (t *translator) instruction() {
	t.spend(1)
	if t.in.typeID == 0 {
		t.statement()
		return
	}
	q := t.qualifiers(t.in.result)
	if q.rounding != roundingModeRTE {
		panic(fault.Unsupported.Errorf("%s with a rounding mode other than to nearest even", t.in.op))
	}
	t.b.Exact = q.has(decorationNoContraction) || q.has(decorationFPFastMathMode) && isStrict(q.fastMath)
	t.define(t.expression(), q)
	t.b.Exact = false
}

// statement translates an instruction that has no result.
func (t *translator) statement() {
	switch t.in.op {
	case opStore:
		p, ty := t.pointer(0)
		t.store(t.withOperands(p, 2), ty, t.arg(1))
	case opCopyMemory:
		to, ty := t.pointer(0)
		from, _ := t.pointer(1)
		t.store(t.withOperands(to, 2), ty, t.load(t.withOperands(from, 2), ty))
	case opAtomicStore:
		t.atomicStore()
	case opImageWrite:
		t.imageWrite()
	case opControlBarrier:
		t.controlBarrier()
	case opMemoryBarrier:
		t.barrier(orderedBy(memorySemantics(t.literal(1))))
	case opDemoteToHelperInvocation:
		t.kill(ir.OpDemoteIf)
	case opEmitVertex, opEmitStreamVertex:
		t.emitVertex()
	case opEndPrimitive, opEndStreamPrimitive:
		t.endPrimitive()
	case opSetMeshOutputsEXT:
		t.storeCounts(ir.Mesh, 2)
	case opAssumeTrueKHR, opLifetimeStart, opLifetimeStop:
		// Hints.
	default:
		panic(t.in.unsupported())
	}
}

// expression translates an instruction that has a result.
func (t *translator) expression() value {
	switch op := t.in.op; {
	case op == opLoad:
		p, ty := t.pointer(0)
		return t.load(t.withOperands(p, 1), ty)
	case op == opAccessChain, op == opInBoundsAccessChain, op == opPtrAccessChain:
		return t.accessChain()
	case op == opVariable:
		return value{place: t.variable()}
	case op == opPhi:
		return t.load(t.phi(t.in), t.resultType())
	case op == opExtInst:
		return t.extended()
	case op == opArrayLength:
		return value{ssa: t.arrayLength()}
	case op == opIsHelperInvocationEXT:
		return value{ssa: t.isHelper()}
	case op == opImageTexelPointer:
		return value{place: t.texelPointer()}
	case op == opSampledImage, op == opImage:
		return value{handle: t.pairImage()}
	case op >= opImageSampleImplicitLod && op <= opImageQuerySamples:
		return value{ssa: t.imageRead()}
	case op >= opImageSparseSampleImplicitLod && op <= opImageSparseDrefGather, op == opImageSparseRead:
		return t.pair(t.sparseRead())
	case op == opImageSparseTexelsResident:
		return value{ssa: t.with(ir.OpIEq, t.scalar(0), 0)}
	case op >= opDPdx && op <= opFwidthCoarse:
		return value{ssa: t.derivative()}
	case op >= opAtomicLoad && op <= opAtomicXor, op == opAtomicFAddEXT, op == opAtomicFMinEXT, op == opAtomicFMaxEXT:
		return value{ssa: t.atomic()}
	case op >= opGroupNonUniformElect && op <= opGroupNonUniformQuadSwap, op == opGroupNonUniformRotateKHR:
		return value{ssa: t.subgroup(op, 1)}
	case olderSubgroupOps[op] != opNop:
		return value{ssa: t.subgroup(olderSubgroupOps[op], 0)}
	}
	return t.compute()
}

// compute translates an instruction that depends only on its operands, as those
// of specialization constants do.
func (t *translator) compute() value {
	switch t.in.op {
	case opUndef:
		return t.filled(t.resultType(), t.undef)
	case opCopyObject, opCopyLogical, opExpectKHR:
		return t.arg(0)
	case opCompositeConstruct:
		return t.construct()
	case opCompositeExtract:
		return t.extractPath(t.arg(0), t.in.from(1))
	case opCompositeInsert:
		return t.insertPath(t.arg(1), t.arg(0), t.in.from(2))
	case opVectorShuffle:
		return value{ssa: t.vectorShuffle()}
	case opVectorExtractDynamic:
		return value{ssa: t.extractAt(t.ssa(0), t.subscript(1))}
	case opVectorInsertDynamic:
		return value{ssa: t.insertAt(t.ssa(0), t.scalar(1), t.subscript(2))}
	case opSelect:
		return t.selectValue(t.ssa(0), t.arg(1), t.arg(2))
	case opTranspose, opMatrixTimesScalar, opMatrixTimesMatrix, opOuterProduct:
		return t.matrixValue(t.matrixOperation())
	case opIAddCarry, opISubBorrow, opUMulExtended, opSMulExtended:
		return t.pair(t.extendedArithmetic())
	}
	return value{ssa: t.arithmetic()}
}
