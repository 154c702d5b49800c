package isa

// ByBytes holds the forms of an access by its size.
type ByBytes map[int]*Op

// Atomics holds the atomic operations, in the IR's order.
type Atomics [10]ByBytes

// Accesses are the instructions for one kind of memory. Small loads extend
// with zeros.
type Accesses struct {
	Load, Store ByBytes
	Atomic      Atomics
}

// Scalar loads, from an address or through a buffer descriptor.
var (
	SLoad       = ByBytes{4: SLoadDword, 8: SLoadDwordx2, 16: SLoadDwordx4, 32: SLoadDwordx8, 64: SLoadDwordx16}
	SBufferLoad = ByBytes{4: SBufferLoadDword, 8: SBufferLoadDwordx2, 16: SBufferLoadDwordx4, 32: SBufferLoadDwordx8, 64: SBufferLoadDwordx16}
)

// Vector memory. The typed accesses are by the size of their registers.
var (
	BufferOps = Accesses{
		Load:  ByBytes{1: BufferLoadUbyte, 2: BufferLoadUshort, 4: BufferLoadDword, 8: BufferLoadDwordx2, 12: BufferLoadDwordx3, 16: BufferLoadDwordx4},
		Store: ByBytes{1: BufferStoreByte, 2: BufferStoreShort, 4: BufferStoreDword, 8: BufferStoreDwordx2, 12: BufferStoreDwordx3, 16: BufferStoreDwordx4},
		Atomic: Atomics{
			{4: BufferAtomicAdd, 8: BufferAtomicAddX2}, {4: BufferAtomicSmin, 8: BufferAtomicSminX2},
			{4: BufferAtomicUmin, 8: BufferAtomicUminX2}, {4: BufferAtomicSmax, 8: BufferAtomicSmaxX2},
			{4: BufferAtomicUmax, 8: BufferAtomicUmaxX2}, {4: BufferAtomicAnd, 8: BufferAtomicAndX2},
			{4: BufferAtomicOr, 8: BufferAtomicOrX2}, {4: BufferAtomicXor, 8: BufferAtomicXorX2},
			{4: BufferAtomicSwap, 8: BufferAtomicSwapX2}, {4: BufferAtomicCmpswap, 8: BufferAtomicCmpswapX2},
		},
	}
	GlobalOps = Accesses{
		Load:  ByBytes{1: GlobalLoadUbyte, 2: GlobalLoadUshort, 4: GlobalLoadDword, 8: GlobalLoadDwordx2, 12: GlobalLoadDwordx3, 16: GlobalLoadDwordx4},
		Store: ByBytes{1: GlobalStoreByte, 2: GlobalStoreShort, 4: GlobalStoreDword, 8: GlobalStoreDwordx2, 12: GlobalStoreDwordx3, 16: GlobalStoreDwordx4},
		Atomic: Atomics{
			{4: GlobalAtomicAdd, 8: GlobalAtomicAddX2}, {4: GlobalAtomicSmin, 8: GlobalAtomicSminX2},
			{4: GlobalAtomicUmin, 8: GlobalAtomicUminX2}, {4: GlobalAtomicSmax, 8: GlobalAtomicSmaxX2},
			{4: GlobalAtomicUmax, 8: GlobalAtomicUmaxX2}, {4: GlobalAtomicAnd, 8: GlobalAtomicAndX2},
			{4: GlobalAtomicOr, 8: GlobalAtomicOrX2}, {4: GlobalAtomicXor, 8: GlobalAtomicXorX2},
			{4: GlobalAtomicSwap, 8: GlobalAtomicSwapX2}, {4: GlobalAtomicCmpswap, 8: GlobalAtomicCmpswapX2},
		},
	}
	ScratchOps = Accesses{
		Load:  ByBytes{1: ScratchLoadUbyte, 2: ScratchLoadUshort, 4: ScratchLoadDword, 8: ScratchLoadDwordx2, 12: ScratchLoadDwordx3, 16: ScratchLoadDwordx4},
		Store: ByBytes{1: ScratchStoreByte, 2: ScratchStoreShort, 4: ScratchStoreDword, 8: ScratchStoreDwordx2, 12: ScratchStoreDwordx3, 16: ScratchStoreDwordx4},
	}

	BufferLoadFormat  = ByBytes{4: BufferLoadFormatX, 8: BufferLoadFormatXy, 12: BufferLoadFormatXyz, 16: BufferLoadFormatXyzw}
	BufferStoreFormat = ByBytes{4: BufferStoreFormatX, 8: BufferStoreFormatXy, 12: BufferStoreFormatXyz, 16: BufferStoreFormatXyzw}
	TBufferLoadFormat = ByBytes{4: TBufferLoadFormatX, 8: TBufferLoadFormatXy, 12: TBufferLoadFormatXyz, 16: TBufferLoadFormatXyzw}
)

// The local data share. An access of more than a word must be aligned to its
// size, rounded up to a power of two. No swap lacks a result.
var (
	SharedOps = Accesses{
		Load:  ByBytes{1: DSReadU8, 2: DSReadU16, 4: DSReadB32, 8: DSReadB64, 12: DSReadB96, 16: DSReadB128},
		Store: ByBytes{1: DSWriteB8, 2: DSWriteB16, 4: DSWriteB32, 8: DSWriteB64, 12: DSWriteB96, 16: DSWriteB128},
		Atomic: Atomics{
			{4: DSAddRtnU32, 8: DSAddRtnU64}, {4: DSMinRtnI32, 8: DSMinRtnI64},
			{4: DSMinRtnU32, 8: DSMinRtnU64}, {4: DSMaxRtnI32, 8: DSMaxRtnI64},
			{4: DSMaxRtnU32, 8: DSMaxRtnU64}, {4: DSAndRtnB32, 8: DSAndRtnB64},
			{4: DSOrRtnB32, 8: DSOrRtnB64}, {4: DSXorRtnB32, 8: DSXorRtnB64},
			{4: DSWrxchgRtnB32, 8: DSWrxchgRtnB64}, {4: DSCmpstRtnB32, 8: DSCmpstRtnB64},
		},
	}
	SharedAtomicNoReturn = Atomics{
		{4: DSAddU32, 8: DSAddU64}, {4: DSMinI32, 8: DSMinI64}, {4: DSMinU32, 8: DSMinU64},
		{4: DSMaxI32, 8: DSMaxI64}, {4: DSMaxU32, 8: DSMaxU64}, {4: DSAndB32, 8: DSAndB64},
		{4: DSOrB32, 8: DSOrB64}, {4: DSXorB32, 8: DSXorB64}, {},
		{4: DSCmpstB32, 8: DSCmpstB64},
	}
)

// A SampleMode selects a sampling opcode: one way to choose the level, and
// perhaps SampleCompare and SampleOffset.
type SampleMode uint16

// The parts of a sample mode. SampleClamp can be added to the first three ways.
const (
	SampleImplicit  SampleMode = 0
	SampleGradients SampleMode = 2
	SampleBias      SampleMode = 5
	SampleLevel     SampleMode = 4
	SampleLevelZero SampleMode = 7

	SampleClamp   SampleMode = 1
	SampleCompare SampleMode = 8
	SampleOffset  SampleMode = 16
)

// Images. ImageSamples and ImageGathers are indexed by a SampleMode.
var (
	ImageSamples = [32]*Op{
		ImageSample, ImageSampleCl, ImageSampleD, ImageSampleDCl,
		ImageSampleL, ImageSampleB, ImageSampleBCl, ImageSampleLz,
		ImageSampleC, ImageSampleCCl, ImageSampleCD, ImageSampleCDCl,
		ImageSampleCL, ImageSampleCB, ImageSampleCBCl, ImageSampleCLz,
		ImageSampleO, ImageSampleClO, ImageSampleDO, ImageSampleDClO,
		ImageSampleLO, ImageSampleBO, ImageSampleBClO, ImageSampleLzO,
		ImageSampleCO, ImageSampleCClO, ImageSampleCDO, ImageSampleCDClO,
		ImageSampleCLO, ImageSampleCBO, ImageSampleCBClO, ImageSampleCLzO,
	}
	ImageGathers = [32]*Op{
		SampleLevel: ImageGather4L, SampleLevelZero: ImageGather4Lz,
		SampleLevel + SampleCompare: ImageGather4CL, SampleLevelZero + SampleCompare: ImageGather4CLz,
		SampleLevel + SampleOffset: ImageGather4LO, SampleLevelZero + SampleOffset: ImageGather4LzO,
		SampleLevel + SampleCompare + SampleOffset: ImageGather4CLO, SampleLevelZero + SampleCompare + SampleOffset: ImageGather4CLzO,
	}
	ImageAtomics = [10]*Op{
		ImageAtomicAdd, ImageAtomicSmin, ImageAtomicUmin, ImageAtomicSmax, ImageAtomicUmax,
		ImageAtomicAnd, ImageAtomicOr, ImageAtomicXor, ImageAtomicSwap, ImageAtomicCmpswap,
	}
)
