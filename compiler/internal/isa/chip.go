package isa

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
	ClassSALU
	ClassSMEM
	ClassVMEM
	ClassLDS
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

// A Chip holds the numbers that differ between chips of one instruction set.
// Sizes in lanes let one figure serve both wave sizes.
type Chip struct {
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

// Navi21 is gfx1030, "Sienna Cichlid". The latencies of memory are guesses at
// an average, and the branch unit's time is a guess.
var Navi21 = Chip{
	SGPRs: 106, VGPRs: 256, VGPRLanes: 512 * 64, GranuleLanes: 8 * 64, WaveSlots: 16, SIMDsPerCU: 2,
	LDSPerCU: 64 << 10, LDSGranule: 1024, LDSPerAttribute: 48, ScratchGranule: 1024,
	Costs: [NumClasses]Cost{
		ClassVALU:                 {5, [NumUnits]int{UnitVALU: 1}},
		ClassQuarter:              {8, [NumUnits]int{UnitVALU: 4, UnitComplex: 4}},
		ClassTranscendental:       {10, [NumUnits]int{UnitVALU: 1, UnitComplex: 4}},
		ClassDouble:               {22, [NumUnits]int{UnitVALU: 16, UnitComplex: 16}},
		ClassDoubleTranscendental: {24, [NumUnits]int{UnitVALU: 16, UnitComplex: 16}},
		ClassSALU:                 {2, [NumUnits]int{UnitScalar: 1}},
		ClassSMEM:                 {30, [NumUnits]int{UnitScalar: 1}},
		ClassVMEM:                 {320, [NumUnits]int{UnitVMEM: 1}},
		ClassLDS:                  {20, [NumUnits]int{UnitLDS: 1}},
		ClassExport:               {16, [NumUnits]int{UnitExport: 1}},
		ClassBranch:               {0, [NumUnits]int{UnitBranch: 3}},
	},
	ScalarMiss: 200,
}

func roundUp(n, granule int) int { return (n + granule - 1) / granule * granule }

// AllocatedVGPRs returns how many registers a wave gets if it uses n.
func (c *Chip) AllocatedVGPRs(n, waveSize int) int {
	return roundUp(max(n, 1), c.GranuleLanes/waveSize)
}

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
	waves := min(c.WaveSlots, c.VGPRLanes/waveSize/c.AllocatedVGPRs(vgprs, waveSize))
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
