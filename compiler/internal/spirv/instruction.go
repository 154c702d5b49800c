package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/alu"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/cooperative"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/glsl"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/image"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/input"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ray"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/subgroup"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// instruction translates anything in a block but control flow.
func (t *translator) instruction() {
	t.Spend(1)
	if t.In.Type == 0 {
		t.statement()
		return
	}
	q := t.Qualifiers(t.In.Result)
	switch {
	case t.Reference:
		t.Define(t.referenceExpression(&q), q)
	case q.Has(spv.DecorationFPRoundingMode):
		t.Define(value.Value{SSA: alu.ConvertRounding(t.Table, q.Rounding)}, q)
	default:
		t.Exact = q.Has(spv.DecorationNoContraction) || q.Has(spv.DecorationFPFastMathMode) && isStrict(q.FastMath)
		t.Define(t.expression(), q)
	}
	t.Exact = false
}

// statement translates an instruction that has no result.
func (t *translator) statement() {
	switch t.In.Op {
	case spv.OpStore:
		p, ty := memory.Pointer(t.Table, 0)
		t.Store(memory.WithOperands(t.Table, p, 2), ty, t.stored(p))
	case spv.OpCopyMemory:
		to, ty := memory.Pointer(t.Table, 0)
		from, _ := memory.Pointer(t.Table, 1)
		t.Store(memory.WithOperands(t.Table, to, 2), ty, t.Load(memory.WithOperands(t.Table, from, 2), ty))
	case spv.OpAtomicStore:
		memory.AtomicStore(t.Table)
	case spv.OpImageWrite:
		image.Write(t.Table)
	case spv.OpControlBarrier:
		memory.ControlBarrier(t.Table)
	case spv.OpMemoryBarrier:
		memory.MemoryBarrier(t.Table)
	case spv.OpBeginInvocationInterlockEXT:
		memory.Interlock(t.Table, ir.BarrierEnter)
	case spv.OpEndInvocationInterlockEXT:
		memory.Interlock(t.Table, ir.BarrierLeave)
	case spv.OpRayQueryInitializeKHR, spv.OpRayQueryTerminateKHR, spv.OpRayQueryGenerateIntersectionKHR, spv.OpRayQueryConfirmIntersectionKHR:
		ray.Change(t.Table)
	case spv.OpCooperativeMatrixStoreKHR:
		cooperative.Store(t.Table)
	case spv.OpDemoteToHelperInvocation:
		t.kill(ir.OpDemoteIf)
	case spv.OpEmitVertex, spv.OpEmitStreamVertex:
		t.outputs.EmitVertex()
	case spv.OpEndPrimitive, spv.OpEndStreamPrimitive:
		t.outputs.EndPrimitive()
	case spv.OpSetMeshOutputsEXT:
		t.rings.StoreCounts(ir.Mesh, 2)
	case spv.OpAssumeTrueKHR, spv.OpLifetimeStart, spv.OpLifetimeStop:
		// Hints.
	default:
		panic(t.In.Unsupported())
	}
}

// expression translates an instruction that has a result.
func (t *translator) expression() value.Value {
	switch op := t.In.Op; {
	case op == spv.OpLoad:
		p, ty := memory.Pointer(t.Table, 0)
		return t.Load(memory.WithOperands(t.Table, p, 1), ty)
	case op == spv.OpAccessChain, op == spv.OpInBoundsAccessChain, op == spv.OpPtrAccessChain,
		op == spv.OpUntypedAccessChainKHR, op == spv.OpUntypedInBoundsAccessChainKHR, op == spv.OpUntypedPtrAccessChainKHR:
		return memory.AccessChain(t.Table, t.paths.InLoop())
	case op == spv.OpRawAccessChainNV:
		return memory.RawAccessChain(t.Table)
	case op == spv.OpBufferPointerEXT:
		return value.Value{Place: memory.BufferPointer(t.Table)}
	case op == spv.OpSelect && t.ResultType().IsPointer() && !t.ResultType().IsNumeric():
		return memory.SelectPointer(t.Table)
	case op == spv.OpBitcast && t.ResultType().IsPointer() && !t.ResultType().IsNumeric():
		return t.Arg(0)
	case op >= spv.OpPtrEqual && op <= spv.OpPtrDiff:
		return value.Value{SSA: memory.ComparePointers(t.Table)}
	case op == spv.OpVariable:
		return value.Value{Place: t.variable()}
	case op == spv.OpPhi:
		return t.Load(t.phi(t.In), t.ResultType())
	case op == spv.OpExtInst:
		return glsl.Translate(t.Table)
	case op == spv.OpArrayLength, op == spv.OpUntypedArrayLengthKHR:
		return value.Value{SSA: memory.ArrayLength(t.Table)}
	case op == spv.OpIsHelperInvocationEXT:
		return value.Value{SSA: input.IsHelper(t.Table)}
	case op == spv.OpImageTexelPointer, op == spv.OpUntypedImageTexelPointerEXT:
		return value.Value{Place: image.TexelPointer(t.Table)}
	case op == spv.OpSampledImage, op == spv.OpImage:
		return value.Value{Handle: image.Pair(t.Table)}
	case op >= spv.OpImageSampleImplicitLod && op <= spv.OpImageQuerySamples:
		return value.Value{SSA: image.Read(t.Table)}
	case op >= spv.OpImageSparseSampleImplicitLod && op <= spv.OpImageSparseDrefGather, op == spv.OpImageSparseRead:
		return t.PairResult(image.SparseRead(t.Table))
	case op == spv.OpImageSparseTexelsResident:
		return value.Value{SSA: t.WithInt(ir.OpIEq, t.Scalar(0), 0)}
	case op >= spv.OpDPdx && op <= spv.OpFwidthCoarse:
		return value.Value{SSA: alu.Derivative(t.Table)}
	case op >= spv.OpAtomicLoad && op <= spv.OpAtomicXor, op == spv.OpAtomicFAddEXT, op == spv.OpAtomicFMinEXT, op == spv.OpAtomicFMaxEXT:
		return value.Value{SSA: memory.Atomic(t.Table)}
	case op >= spv.OpGroupNonUniformElect && op <= spv.OpGroupNonUniformQuadSwap, op == spv.OpGroupNonUniformRotateKHR:
		return value.Value{SSA: subgroup.Translate(t.Table, op, 1)}
	case op == spv.OpGroupNonUniformQuadAllKHR, op == spv.OpGroupNonUniformQuadAnyKHR:
		return value.Value{SSA: subgroup.QuadVote(t.Table)}
	case op == spv.OpGroupNonUniformPartitionEXT:
		return value.Value{SSA: subgroup.Partition(t.Table)}
	case op == spv.OpRayQueryProceedKHR:
		return value.Value{SSA: ray.Proceed(t.Table)}
	case ray.IsGetter(op):
		return ray.Get(t.Table)
	case op == spv.OpConvertUToAccelerationStructureKHR:
		return value.Value{SSA: t.Bitcast(t.SSA(0), 64)}
	case op == spv.OpCooperativeMatrixLoadKHR:
		return cooperative.Load(t.Table)
	case op == spv.OpCooperativeMatrixMulAddKHR:
		return cooperative.MultiplyAdd(t.Table)
	case op == spv.OpCooperativeMatrixLengthKHR:
		return value.Value{SSA: cooperative.Length(t.Table)}
	case subgroup.OlderOps[op] != spv.OpNop:
		return value.Value{SSA: subgroup.Translate(t.Table, subgroup.OlderOps[op], 0)}
	}
	return alu.Translate(t.Table)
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
