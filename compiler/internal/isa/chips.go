package isa

// Chips lists the chips. The first is the default.
var Chips = []*Chip{&Navi21, &Navi31}

// Navi21 is gfx1030, of RDNA2.
var Navi21 = Chip{
	Name: "navi21", Heading: "Sienna Cichlid", Processor: "gfx1030", Generation: GFX10,
	Features: Features{SDWA: true, SkewedCoarseDepth: true},
	Counters: [NumQueues]uint8{QueueLoad: 63, QueueStore: 63, QueueLDS: 63, QueueScalar: 63, QueueExport: 7},

	MaxClause: 64, MaxAddresses: 13, RawBufferFormat: 0x31016fac,
	MaxScalarOffset: 1<<20 - 1, MaxBufferOffset: 1<<12 - 1, MaxFlatOffset: 1<<11 - 1, MaxSharedOffset: 1<<16 - 1,

	SGPRs: 106, VGPRs: 256, VGPRLanes: 512 * 64, GranuleLanes: 8 * 64, WaveSlots: 16, SIMDsPerCU: 2,
	LDSPerCU: 64 << 10, LDSGranule: 1024, LDSPerAttribute: 48, ScratchGranule: 1024,

	Costs: rdnaCosts, ScalarMiss: 200,
}

// Navi31 is gfx1100, of RDNA3.
var Navi31 = Chip{
	Name: "navi31", Heading: "Navi31", Processor: "gfx1100", Generation: GFX11,
	Features: Features{
		HalfRegisters: true, WideIssue: true, ExposedHazards: true, SharedMiddleCache: true, StoreClauses: true, ComparandLast: true,
		ScratchIsSetUp: true, FreesVGPRs: true, PackedLocalIDs: true, PlainExports: true, AttributeRing: true, ImpliedAllocation: true,
		TransposedRates: true,
	},
	Counters: [...]uint8{QueueLoad: 63, QueueStore: 63, QueueLDS: 63, QueueScalar: 63, QueueExport: 7, QueueParameter: 7},

	MaxClause: 32, MaxAddresses: 5, RawBufferFormat: 0x30016fac,
	MaxScalarOffset: 1<<20 - 1, MaxBufferOffset: 1<<12 - 1, MaxFlatOffset: 1<<12 - 1, MaxSharedOffset: 1<<16 - 1,

	SGPRs: 106, VGPRs: 256, VGPRLanes: 768 * 64, GranuleLanes: 12 * 64, WaveSlots: 16, SIMDsPerCU: 2,
	LDSPerCU: 64 << 10, LDSGranule: 1024, LDSPerAttribute: 48, ScratchGranule: 256,

	Costs: rdnaCosts, ScalarMiss: 200,
}

// The latencies of memory are guesses at an average, and the branch unit's time is a guess.
var rdnaCosts = [NumClasses]Cost{
	ClassVALU:                 {Latency: 5, Busy: busy{UnitVALU: 1}},
	ClassQuarter:              {Latency: 8, Busy: busy{UnitVALU: 4, UnitComplex: 4}},
	ClassTranscendental:       {Latency: 10, Busy: busy{UnitVALU: 1, UnitComplex: 4}},
	ClassDouble:               {Latency: 22, Busy: busy{UnitVALU: 16, UnitComplex: 16}},
	ClassDoubleTranscendental: {Latency: 24, Busy: busy{UnitVALU: 16, UnitComplex: 16}},
	ClassMatrix:               {Latency: 32, Busy: busy{UnitVALU: 32}},
	ClassSALU:                 {Latency: 2, Busy: busy{UnitScalar: 1}},
	ClassSMEM:                 {Latency: 30, Busy: busy{UnitScalar: 1}},
	ClassVMEM:                 {Latency: 320, Busy: busy{UnitVMEM: 1}},
	ClassLDS:                  {Latency: 20, Busy: busy{UnitLDS: 1}},
	ClassParameter:            {Latency: 13, Busy: busy{UnitLDS: 1}},
	ClassExport:               {Latency: 16, Busy: busy{UnitExport: 1}},
	ClassBranch:               {Busy: busy{UnitBranch: 3}},
}

type busy = [NumUnits]int
