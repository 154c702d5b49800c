package isa

import (
	"cmp"
	"math"
)

// A Class groups the instructions that cost the same.
type Class uint8

// The classes.
const (
	ClassNone Class = iota // waits, clauses and the like
	ClassVALU
	ClassQuarter
	ClassTranscendental
	ClassDouble
	ClassDoubleTranscendental
	ClassMatrix
	ClassSALU
	ClassSMEM
	ClassVMEM
	ClassLDS
	ClassParameter // a load of what a fragment shader interpolates
	ClassExport
	ClassBranch
	NumClasses
)

// A Unit is a part of a SIMD that an instruction occupies.
type Unit uint8

// The units.
const (
	UnitVALU Unit = iota
	UnitComplex
	UnitScalar
	UnitVMEM
	UnitLDS
	UnitExport
	UnitBranch
	NumUnits
)

// A Cost gives the cycles until an instruction's result is ready, and for which
// it occupies each unit. A vector instruction in wave64 is two of these.
type Cost struct {
	Latency int
	Busy    [NumUnits]int
}

// A Chip holds all that differs between chips, but for the layouts of instructions.
// Sizes in lanes let one figure serve both wave sizes.
type Chip struct {
	Name       string // as Mesa's drm-shim knows it
	Heading    string // as Mesa's commit messages do
	Processor  string // as LLVM does
	Generation Generation
	Features
	// Counters gives the most instructions that each queue's counter can count.
	Counters [NumQueues]uint8
	// MaxClause is the most instructions that s_clause can cover.
	MaxClause int
	// MaxAddresses is how many operands an image's address can be scattered over.
	// The last has all the words that are left.
	MaxAddresses int
	// RawBufferFormat is the last word of a descriptor of plain bytes.
	RawBufferFormat uint32
	// The largest offsets that instructions hold, each all ones.
	MaxScalarOffset, MaxBufferOffset, MaxFlatOffset, MaxSharedOffset uint32

	SGPRs, VGPRs int // that a wave can address
	VGPRLanes    int // a SIMD's registers times their lanes
	GranuleLanes int // the unit in which those are allocated
	WaveSlots    int // of a SIMD, whatever the size of its waves
	SIMDsPerCU   int

	LDSPerCU        int // which is also the most that a workgroup can have
	LDSGranule      int
	LDSPerAttribute int // of a fragment shader's wave
	ScratchGranule  int // of a wave

	Costs [NumClasses]Cost
	// ScalarMiss replaces the latency of a scalar load whose address varies, and
	// so is less likely to be cached.
	ScalarMiss int
}

// Code returns the number of an opcode within its format, if the chip has it.
func (c *Chip) Code(op *Op) (code uint32, exists bool) {
	return uint32(op.codes[c.Generation]), op.Format != Pseudo && op.codes[c.Generation] != absent
}

// Has reports whether the chip has an opcode.
func (c *Chip) Has(op *Op) bool {
	_, exists := c.Code(op)
	return exists
}

// Mnemonic returns what the chip's assembler calls an opcode.
func (c *Chip) Mnemonic(op *Op) string { return cmp.Or(op.names[c.Generation], op.Name) }

// Features are what some chips have and others lack, besides opcodes.
type Features struct {
	// SDWA lets a short vector instruction read a byte or a half of a register.
	SDWA bool
	// SkewedCoarseDepth is a fault: for a fragment that is two pixels wide, the
	// depth is that of a sixteenth of a fragment to the left of its centre.
	SkewedCoarseDepth bool
	// HalfRegisters makes the top bit of a VGPR's number choose a half, in a short
	// instruction's 16-bit operand. Only the long form reaches v128 and above.
	HalfRegisters bool
	// WideIssue does the two halves of a wave of 64 together, for [Wide] opcodes.
	WideIssue bool
	// ExposedHazards leaves it to the code to wait where the vector unit would
	// otherwise pass on a stale value.
	ExposedHazards bool
	// SharedMiddleCache makes GLC enough for a coherent load, without DLC.
	SharedMiddleCache bool
	// StoreClauses allows a clause of stores, but none that mixes loads, stores
	// and atomics.
	StoreClauses bool
	// ComparandLast gives an LDS compare-and-swap its expected value after the new one.
	ComparandLast bool
	// ScratchIsSetUp spares a wave from computing the address of its scratch memory.
	ScratchIsSetUp bool
	// FreesVGPRs lets a wave that has no scratch memory send [MessageFreeVGPRs].
	FreesVGPRs bool
	// PackedLocalIDs puts all three in v0, at [LocalIDBits] each.
	PackedLocalIDs bool
	// PlainExports have no bits for halves or for the valid mask, and no null target.
	// The target's format says which are halves, and the last export has the mask.
	PlainExports bool
	// TransposedRates exports a shading rate with its height in bits 2 and 3 and its
	// width in 4 and 5, where other chips have them the other way round.
	TransposedRates bool
	// AttributeRing is a buffer that takes the place of parameter exports. Its stores
	// must have finished before the last position is exported.
	AttributeRing bool
	// ImpliedAllocation spares an NGG workgroup from asking for room for its exports,
	// if it passes on just the vertices and primitives that it was given.
	ImpliedAllocation bool
}

// VectorPasses returns how often a vector instruction issues for some lanes in use.
// A chip does 32 at a time, and skips the half of a wave that is empty. With DPP, an
// instruction is never wide.
func (c *Chip) VectorPasses(op *Op, hasDPP bool, lanes float64) int {
	if c.WideIssue && op.Has(Wide) && !hasDPP {
		return 1
	}
	return int(math.Ceil(lanes / 32))
}

func roundUp(n, granule int) int { return (n + granule - 1) / granule * granule }

// AllocatedVGPRs returns how many registers a wave gets, and can address, if it uses n.
func (c *Chip) AllocatedVGPRs(n, waveSize int) int { return min(c.takenVGPRs(n, waveSize), c.VGPRs) }

func (c *Chip) takenVGPRs(n, waveSize int) int { return roundUp(max(n, 1), c.GranuleLanes/waveSize) }

// AllocatedLDS returns how many bytes a workgroup gets if it uses n.
func (c *Chip) AllocatedLDS(n int) int { return roundUp(n, c.LDSGranule) }

// AllocatedScratch returns how many bytes a wave gets if each lane uses n.
func (c *Chip) AllocatedScratch(n, waveSize int) int { return roundUp(n*waveSize, c.ScratchGranule) }

// A Group is waves that start together and share some LDS.
type Group struct {
	Waves, LDSBytes int
	CUs             int // that it is spread over, and whose LDS it can be in
}

// Waves returns how many waves fit in a SIMD, if each uses some registers. LDS
// holds only whole groups.
func (c *Chip) Waves(waveSize, vgprs int, g Group) int {
	waves := min(c.WaveSlots, c.VGPRLanes/waveSize/c.takenVGPRs(vgprs, waveSize))
	if g.LDSBytes == 0 {
		return waves
	}
	groups, simds := g.CUs*c.LDSPerCU/c.AllocatedLDS(g.LDSBytes), g.CUs*c.SIMDsPerCU
	return min(waves, roundUp(groups*g.Waves, simds)/simds)
}

// VGPRsFor returns the most registers that each of so many waves can have.
func (c *Chip) VGPRsFor(waves, waveSize int) int {
	granule := c.GranuleLanes / waveSize
	return min(c.VGPRLanes/waveSize/waves/granule*granule, c.VGPRs)
}
