package ir

// An Op is an operation.
type Op uint8

// The operations. The table below describes them.
const (
	OpInvalid Op = iota
	OpConst
	OpUndef
	OpPhi
	OpVec
	OpMov
	OpBranch
	OpBreak

	OpFAdd
	OpFMul
	OpFFma
	OpFNeg
	OpFAbs
	OpFSat
	OpFMin
	OpFMax
	OpFSign
	OpFFloor
	OpFCeil
	OpFTrunc
	OpFRound
	OpFFract
	OpFRcp
	OpFRsq
	OpFSqrt
	OpFExp2
	OpFLog2
	OpFSin
	OpFCos
	OpFLdexp
	OpFrexpMant
	OpFrexpExp
	OpFLt
	OpFGe
	OpFEq
	OpFNe
	OpCubeFace
	OpCubeS
	OpCubeT
	OpCubeMajor

	OpIAdd
	OpISub
	OpIMul
	OpUMul24
	OpIMulHigh
	OpUMulHigh
	OpINeg
	OpIAbs
	OpIMin
	OpIMax
	OpUMin
	OpUMax
	OpUDiv
	OpIDiv
	OpUMod
	OpIRem
	OpIAnd
	OpIOr
	OpIXor
	OpINot
	OpIShl
	OpIShr
	OpUShr
	OpFunnel
	OpUBfe
	OpIBfe
	OpBitCount
	OpBitReverse
	OpFindLSB
	OpFindMSB
	OpILt
	OpIGe
	OpULt
	OpUGe
	OpIEq
	OpINe
	OpSelect
	OpSubscript
	OpSDot4
	OpUDot4

	OpPack16
	OpPkAdd
	OpPkMul
	OpPkFma
	OpPkMin
	OpPkMax

	OpF2F
	OpF2I
	OpF2U
	OpI2F
	OpU2F
	OpI2I
	OpU2U
	OpB2F
	OpB2I
	OpPack64
	OpHigh32

	OpSysval
	OpLoadInput
	OpInterpolate
	OpLoadVertex
	OpStoreOutput
	OpLoadVar
	OpStoreVar
	OpLoadPush
	OpLoadConstant
	OpLoadUniform
	OpLoadBuffer
	OpStoreBuffer
	OpAtomicBuffer
	OpBufferSize
	OpLoadShared
	OpStoreShared
	OpAtomicShared
	OpLoadScratch
	OpStoreScratch
	OpLoadGlobal
	OpStoreGlobal
	OpAtomicGlobal
	OpBarrier

	OpSample
	OpGather
	OpQueryLod
	OpImageLoad
	OpImageStore
	OpImageAtomic
	OpImageSize
	OpImageLevels
	OpImageSamples

	OpSceneAddress
	OpIntersectRay

	OpDiscardIf
	OpDemoteIf
	OpIsHelper
	OpDdxFine
	OpDdyFine
	OpDdxCoarse
	OpDdyCoarse
	OpQuadSwizzle
	OpVoteAny
	OpVoteAll
	OpBallot
	OpElect
	OpReadFirst
	OpReadLane
	OpShuffle
	OpReduce
	OpScanInclusive
	OpScanExclusive
	OpMatrixProduct

	OpLeeway

	NumOps
)

// Flags are the properties of an operation.
type Flags uint16

// The properties.
const (
	Commutative Flags = 1 << iota // in its first two operands
	Conversion                    // the result may have any size
	Terminator                    // last in its block
	Reads                         // reads memory that may be written
	Writes                        // writes memory
	Visible                       // other invocations can see that memory
	Effect                        // has an effect other than a write
	Quad                          // reads the other lanes of its quad
	Subgroup                      // reads other active lanes, or which are active
	LaneState                     // reads whether the lane has been demoted
	Image                         // has the operands that Attr.Tex lists
	Uniform                       // gives every active lane the same result
	Varying                       // may give lanes different results for equal operands
)

// An Operand describes an operand or a result.
type Operand struct {
	Kind Kind
	// Bits is a fixed size, or zero. All an ALU operation's operands of size
	// zero have one size, which a result of size zero has too, unless the
	// operation is a conversion.
	Bits uint8
}

// Info describes an operation.
type Info struct {
	Name string
	// Args is nil for phi, vec, matrix_product and image operations, whose operands vary.
	Args []Operand
	// Result is nil if there is none.
	Result *Operand
	Flags  Flags
	// Eval computes one component of an ALU operation, and is nil for the
	// others. Operands and result are zero-extended; see [Op.Eval].
	Eval evalFunc
	imm  immKind
}

// Info returns the description of op.
func (op Op) Info() *Info { return &ops[op] }

func (op Op) String() string { return ops[op].Name }

// SizedArg returns the index of the first operand whose size is not fixed, or
// of the first operand if all are.
func (op Op) SizedArg() int {
	for i, a := range ops[op].Args {
		if a.Bits == 0 {
			return i
		}
	}
	return 0
}

var opsByName = func() map[string]Op {
	m := make(map[string]Op, NumOps)
	for op := OpConst; op < NumOps; op++ {
		m[ops[op].Name] = op
	}
	return m
}()

// ParseOp returns the operation with a name.
func ParseOp(name string) (Op, bool) {
	op, ok := opsByName[name]
	return op, ok
}

// immKind says what Attr.Imm holds.
type immKind uint8

const (
	immNone immKind = iota
	immConst
	immSwizzle
	immSysval
	immAtomic
	immBarrier
	immNumber
	immLeeway
)

// Shorthands for the table.
var (
	fN, iN, uN, xN    = &Operand{Float, 0}, &Operand{Int, 0}, &Operand{Uint, 0}, &Operand{Untyped, 0}
	f32, i32, u32     = &Operand{Float, 32}, &Operand{Int, 32}, &Operand{Uint, 32}
	b1, x16, x32, x64 = &Operand{Untyped, 1}, &Operand{Untyped, 16}, &Operand{Untyped, 32}, &Operand{Untyped, 64}
)

func alu(name string, flags Flags, eval evalFunc, result *Operand, args ...*Operand) Info {
	info := intrinsic(name, flags, immNone, result, args...)
	info.Eval = eval
	return info
}

func intrinsic(name string, flags Flags, imm immKind, result *Operand, args ...*Operand) Info {
	info := Info{Name: name, Flags: flags, Result: result, imm: imm}
	for _, a := range args {
		info.Args = append(info.Args, *a)
	}
	return info
}

const atomic = Reads | Writes | Visible | Varying

var ops = [NumOps]Info{
	OpInvalid: {Name: "invalid"},
	OpConst:   intrinsic("const", 0, immConst, xN),
	OpUndef:   intrinsic("undef", 0, immNone, xN),
	OpPhi:     intrinsic("phi", 0, immNone, xN),
	OpVec:     intrinsic("vec", 0, immNone, xN),
	OpMov:     intrinsic("mov", 0, immSwizzle, xN, xN),
	OpBranch:  intrinsic("branch", Terminator, immNone, nil, b1), // ends the block before an if
	OpBreak:   intrinsic("break", Terminator, immNone, nil),

	// Float results round to nearest even, unless [Interface.Truncates].
	// Eval keeps denormals, but a wave flushes
	// them from operands and results if [Interface.LaunchFlushes]. Every NaN that
	// an operation computes is the same one; fneg and fabs only touch the sign.
	OpFAdd:      alu("fadd", Commutative, evalFAdd, fN, fN, fN),
	OpFMul:      alu("fmul", Commutative, evalFMul, fN, fN, fN),
	OpFFma:      alu("ffma", Commutative, evalFFma, fN, fN, fN, fN),
	OpFNeg:      alu("fneg", 0, evalFNeg, fN, fN),
	OpFAbs:      alu("fabs", 0, evalFAbs, fN, fN),
	OpFSat:      alu("fsat", 0, float1(saturate), fN, fN),             // NaN gives 0
	OpFMin:      alu("fmin", Commutative, float2(minNum), fN, fN, fN), // a number beats NaN; -0 < +0
	OpFMax:      alu("fmax", Commutative, float2(maxNum), fN, fN, fN),
	OpFSign:     alu("fsign", 0, float1(sign), fN, fN), // zero and NaN give +0
	OpFFloor:    alu("ffloor", 0, evalFloor, fN, fN),
	OpFCeil:     alu("fceil", 0, evalCeil, fN, fN),
	OpFTrunc:    alu("ftrunc", 0, evalTrunc, fN, fN),
	OpFRound:    alu("fround", 0, evalRound, fN, fN), // to even
	OpFFract:    alu("ffract", 0, evalFract, fN, fN), // always below 1
	OpFRcp:      alu("frcp", 0, evalRcp, fN, fN),
	OpFRsq:      alu("frsq", 0, evalRsq, fN, fN),
	OpFSqrt:     alu("fsqrt", 0, evalSqrt, fN, fN),
	OpFExp2:     alu("fexp2", 0, evalExp2, fN, fN),
	OpFLog2:     alu("flog2", 0, evalLog2, fN, fN),
	OpFSin:      alu("fsin", 0, evalSin, fN, fN), // of an angle in turns, not radians
	OpFCos:      alu("fcos", 0, evalCos, fN, fN),
	OpFLdexp:    alu("fldexp", 0, evalLdexp, fN, fN, i32),
	OpFrexpMant: alu("frexp_mant", 0, evalFrexpMant, fN, fN),
	OpFrexpExp:  alu("frexp_exp", 0, evalFrexpExp, i32, fN),
	OpFLt:       alu("flt", 0, evalFLt, b1, fN, fN),
	OpFGe:       alu("fge", 0, evalFGe, b1, fN, fN),
	OpFEq:       alu("feq", Commutative, evalFEq, b1, fN, fN),
	OpFNe:       alu("fne", Commutative, evalFNe, b1, fN, fN), // true for NaN, unlike the three above
	OpCubeFace:  alu("cube_face", 0, evalCube(0), f32, f32, f32, f32),
	OpCubeS:     alu("cube_s", 0, evalCube(1), f32, f32, f32, f32),
	OpCubeT:     alu("cube_t", 0, evalCube(2), f32, f32, f32, f32),
	OpCubeMajor: alu("cube_major", 0, evalCube(3), f32, f32, f32, f32), // twice the major axis

	// Integers wrap. The bitwise operations, ieq and ine also take booleans.
	OpIAdd:       alu("iadd", Commutative, evalIAdd, iN, iN, iN),
	OpISub:       alu("isub", 0, evalISub, iN, iN, iN),
	OpIMul:       alu("imul", Commutative, evalIMul, iN, iN, iN),
	OpUMul24:     alu("umul24", Commutative, evalUMul24, u32, u32, u32), // of the low 24 bits of each
	OpIMulHigh:   alu("imul_high", Commutative, evalIMulHigh, iN, iN, iN),
	OpUMulHigh:   alu("umul_high", Commutative, evalUMulHigh, uN, uN, uN),
	OpINeg:       alu("ineg", 0, evalINeg, iN, iN),
	OpIAbs:       alu("iabs", 0, evalIAbs, iN, iN),
	OpIMin:       alu("imin", Commutative, evalIMin, iN, iN, iN),
	OpIMax:       alu("imax", Commutative, evalIMax, iN, iN, iN),
	OpUMin:       alu("umin", Commutative, evalUMin, uN, uN, uN),
	OpUMax:       alu("umax", Commutative, evalUMax, uN, uN, uN),
	OpUDiv:       alu("udiv", 0, evalUDiv, uN, uN, uN), // the four divisions are undefined for zero
	OpIDiv:       alu("idiv", 0, evalIDiv, iN, iN, iN),
	OpUMod:       alu("umod", 0, evalUMod, uN, uN, uN),
	OpIRem:       alu("irem", 0, evalIRem, iN, iN, iN), // with the dividend's sign
	OpIAnd:       alu("iand", Commutative, evalIAnd, uN, uN, uN),
	OpIOr:        alu("ior", Commutative, evalIOr, uN, uN, uN),
	OpIXor:       alu("ixor", Commutative, evalIXor, uN, uN, uN),
	OpINot:       alu("inot", 0, evalINot, uN, uN),
	OpIShl:       alu("ishl", 0, evalIShl, uN, uN, u32), // shift counts are modulo the size
	OpIShr:       alu("ishr", 0, evalIShr, iN, iN, u32),
	OpUShr:       alu("ushr", 0, evalUShr, uN, uN, u32),
	OpFunnel:     alu("funnel", 0, evalFunnel, u32, u32, u32, u32), // high, low, count: the low word of both, shifted right modulo 32
	OpUBfe:       alu("ubfe", 0, evalUBfe, u32, u32, u32, u32),     // value, offset, width; the last two modulo 32
	OpIBfe:       alu("ibfe", 0, evalIBfe, i32, i32, u32, u32),
	OpBitCount:   alu("bit_count", 0, evalBitCount, u32, uN),
	OpBitReverse: alu("bit_reverse", 0, evalBitReverse, uN, uN),
	OpFindLSB:    alu("find_lsb", 0, evalFindLSB, i32, uN), // both give -1 for zero
	OpFindMSB:    alu("find_msb", 0, evalFindMSB, i32, uN),
	OpILt:        alu("ilt", 0, evalILt, b1, iN, iN),
	OpIGe:        alu("ige", 0, evalIGe, b1, iN, iN),
	OpULt:        alu("ult", 0, evalULt, b1, uN, uN),
	OpUGe:        alu("uge", 0, evalUGe, b1, uN, uN),
	OpIEq:        alu("ieq", Commutative, evalIEq, b1, iN, iN),
	OpINe:        alu("ine", Commutative, evalINe, b1, iN, iN),
	OpSelect:     alu("select", 0, evalSelect, xN, b1, xN, xN),
	OpSubscript:  alu("subscript", 0, evalU2U, u32, u32, u32),              // an index, which is undefined unless it is below a length
	OpSDot4:      alu("sdot4", Commutative, evalSDot4, i32, i32, i32, i32), // the products of four pairs of bytes, and an addend
	OpUDot4:      alu("udot4", Commutative, evalUDot4, u32, u32, u32, u32),

	// These work on both halves of a word, as floats of 16 bits.
	OpPack16: alu("pack16", 0, evalPack16, x32, x16, x16), // low, high
	OpPkAdd:  alu("pk_fadd", Commutative, packed(evalFAdd), x32, x32, x32),
	OpPkMul:  alu("pk_fmul", Commutative, packed(evalFMul), x32, x32, x32),
	OpPkFma:  alu("pk_ffma", Commutative, packed(evalFFma), x32, x32, x32, x32),
	OpPkMin:  alu("pk_fmin", Commutative, packed(float2(minNum)), x32, x32, x32),
	OpPkMax:  alu("pk_fmax", Commutative, packed(float2(maxNum)), x32, x32, x32),

	OpF2F:    alu("f2f", Conversion, evalF2F, fN, fN),
	OpF2I:    alu("f2i", Conversion, evalF2I, iN, fN), // both saturate, to at least 32 bits, and NaN gives 0
	OpF2U:    alu("f2u", Conversion, evalF2U, uN, fN),
	OpI2F:    alu("i2f", Conversion, evalI2F, fN, iN),
	OpU2F:    alu("u2f", Conversion, evalU2F, fN, uN),
	OpI2I:    alu("i2i", Conversion, evalI2I, iN, iN),
	OpU2U:    alu("u2u", Conversion, evalU2U, uN, uN),
	OpB2F:    alu("b2f", Conversion, evalB2F, fN, b1),
	OpB2I:    alu("b2i", Conversion, evalU2U, uN, b1),
	OpPack64: alu("pack64", 0, evalPack64, x64, x32, x32), // low, high
	OpHigh32: alu("high32", 0, evalHigh32, x32, x64),

	// Inputs and outputs start at slot Base, and stay within one location.
	// load_input reads a vertex attribute, or a flat fragment input.
	// interpolate takes a barycentric pair. load_vertex reads one component at vertex
	// Imm of a fragment's primitive, from a location that is read in no other way.
	// store_output writes one component, and stands only in the shader's last block,
	// at most once for a slot.
	OpSysval:      intrinsic("sysval", 0, immSysval, xN),
	OpLoadInput:   intrinsic("load_input", Varying, immNone, x32),
	OpInterpolate: intrinsic("interpolate", Varying, immNone, f32, f32),
	OpLoadVertex:  intrinsic("load_vertex", Varying, immNumber, x32),
	OpStoreOutput: intrinsic("store_output", Effect, immNone, nil, x32),

	// The operands are an element's index, and for a store the whole element.
	OpLoadVar:  intrinsic("load_var", Reads|Varying, immNone, xN, u32),
	OpStoreVar: intrinsic("store_var", Writes, immNone, nil, u32, xN),

	// The operands are, as far as each has them: an index into Res, a byte
	// offset or address to which Base is added, and data. An access is aligned
	// to the size of a component, which is not one bit. Past the end of a
	// buffer, a load gives zero and a store does nothing.
	OpLoadPush:     intrinsic("load_push", 0, immNone, xN, u32),
	OpLoadConstant: intrinsic("load_constant", 0, immNone, xN, u32),
	OpLoadUniform:  intrinsic("load_uniform", 0, immNone, xN, u32, u32),
	OpLoadBuffer:   intrinsic("load_buffer", Reads, immNone, xN, u32, u32),
	OpStoreBuffer:  intrinsic("store_buffer", Writes|Visible, immNone, nil, u32, u32, xN),
	OpAtomicBuffer: intrinsic("atomic_buffer", atomic, immAtomic, xN, u32, u32, xN),
	OpBufferSize:   intrinsic("buffer_size", 0, immNone, u32, u32), // in bytes
	OpLoadShared:   intrinsic("load_shared", Reads, immNone, xN, u32),
	OpStoreShared:  intrinsic("store_shared", Writes|Visible, immNone, nil, u32, xN),
	OpAtomicShared: intrinsic("atomic_shared", atomic, immAtomic, xN, u32, xN),
	OpLoadScratch:  intrinsic("load_scratch", Reads|Varying, immNone, xN, u32),
	OpStoreScratch: intrinsic("store_scratch", Writes, immNone, nil, u32, xN),
	OpLoadGlobal:   intrinsic("load_global", Reads, immNone, xN, x64),
	OpStoreGlobal:  intrinsic("store_global", Writes|Visible, immNone, nil, x64, xN),
	OpAtomicGlobal: intrinsic("atomic_global", atomic, immAtomic, xN, x64, xN),
	OpBarrier:      intrinsic("barrier", Effect, immBarrier, nil),

	// sample, gather and image_load give the first components of a texel, and
	// a comparing sample gives one. sample finds its level from derivatives
	// unless it has TexLod or TexDdx; gather reads component Imm of level 0.
	// image_load also fetches from sampled images. image_size gives the axes
	// (two for a cube), then the layers. All operands and results are words, but for
	// an atomic's on the first two words of a texel.
	OpSample:       intrinsic("sample", Image, immNone, x32),
	OpGather:       intrinsic("gather", Image, immNumber, x32),
	OpQueryLod:     intrinsic("query_lod", Image|Quad, immNone, f32),
	OpImageLoad:    intrinsic("image_load", Image|Reads, immNone, x32),
	OpImageStore:   intrinsic("image_store", Image|Writes|Visible, immNone, nil),
	OpImageAtomic:  intrinsic("image_atomic", Image|atomic, immAtomic, xN),
	OpImageSize:    intrinsic("image_size", Image, immNone, u32),
	OpImageLevels:  intrinsic("image_levels", Image, immNone, u32),
	OpImageSamples: intrinsic("image_samples", Image, immNone, u32),

	// scene_address takes an index into Res. intersect_ray is bvh.Intersect, of a node,
	// an extent, an origin, a direction and its reciprocal. Nothing writes its memory.
	OpSceneAddress: intrinsic("scene_address", 0, immNone, x64, u32),
	OpIntersectRay: intrinsic("intersect_ray", Varying, immNone, x32, x64, f32, f32, f32, f32),

	// A discarded lane stops. A demoted one goes on as a helper lane: it feeds
	// its quad and takes part in subgroup operations, but writes nothing visible.
	// A quad stops at the discard or demote that takes its last live lane.
	OpDiscardIf: intrinsic("discard_if", Effect, immNone, nil, b1),
	OpDemoteIf:  intrinsic("demote_if", Effect, immNone, nil, b1),
	OpIsHelper:  intrinsic("is_helper", LaneState|Varying, immNone, b1),
	OpDdxFine:   intrinsic("ddx_fine", Quad, immNone, f32, f32),
	OpDdyFine:   intrinsic("ddy_fine", Quad, immNone, f32, f32),
	OpDdxCoarse: intrinsic("ddx_coarse", Quad, immNone, f32, f32),
	OpDdyCoarse: intrinsic("ddy_coarse", Quad, immNone, f32, f32),

	// Operations across lanes take scalars, and move or combine no booleans.
	// In quad_swizzle, lane i of a quad reads lane Swizzle.At(i). ballot gives
	// two words. read_lane's second operand, the lane, is the same in all lanes;
	// shuffle's need not be. Reading a lane that is not active is undefined.
	OpQuadSwizzle: intrinsic("quad_swizzle", Quad, immSwizzle, xN, xN),
	OpVoteAny:     intrinsic("vote_any", Subgroup|Uniform, immNone, b1, b1),
	OpVoteAll:     intrinsic("vote_all", Subgroup|Uniform, immNone, b1, b1),
	OpBallot:      intrinsic("ballot", Subgroup|Uniform, immNone, u32, b1),
	OpElect:       intrinsic("elect", Subgroup|Varying, immNone, b1),
	OpReadFirst:   intrinsic("read_first", Subgroup|Uniform, immNone, xN, xN),
	OpReadLane:    intrinsic("read_lane", Subgroup|Uniform, immNone, xN, xN, u32),
	OpShuffle:     intrinsic("shuffle", Subgroup, immNone, xN, xN, u32),

	// These combine with Combine, and inactive lanes hold its [Op.Identity].
	// The order is fixed, so that float results are. reduce works on clusters
	// of Imm lanes, a power of two: lane i takes in lane i^1, then i^2, i^4 and
	// so on. In a scan, lane i takes in lane i-1, then i-2, i-4 and i-8, as far
	// as those are in its row of 16; then odd rows take in the last lane of the
	// row before; then lanes from 32 on take in lane 31. An exclusive scan is
	// an inclusive one, moved up a lane afterwards.
	OpReduce:        intrinsic("reduce", Subgroup, immNumber, xN, xN),
	OpScanInclusive: intrinsic("scan_inclusive", Subgroup|Varying, immNone, xN, xN),
	OpScanExclusive: intrinsic("scan_exclusive", Subgroup|Varying, immNone, xN, xN),

	// matrix_product gives four of a lane's elements of A × B + C; see [MatrixSize]. It
	// needs every lane. Floats are summed in 32 bits, from C on, one fused term at a time.
	OpMatrixProduct: intrinsic("matrix_product", Subgroup|Varying, immNumber, xN),

	OpLeeway: intrinsic("leeway", 0, immLeeway, xN, xN, xN), // see [Leeway]
}
