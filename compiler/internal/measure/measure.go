package measure

import (
	"hash/crc32"
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A Program is machine code, and how it is launched.
type Program struct {
	*isa.Binary
	// Blocks come in the order of the code, in which only a loop jumps back.
	Blocks []Block
	Group  isa.Group
	// Lanes is how many of a wave's lanes are in use, on average.
	Lanes float64
}

// A Block is instructions that run together.
type Block struct {
	Instrs []Instr
	Succs  []int   // indices of Program.Blocks
	Weight float64 // how often it runs for each run of the shader
}

// An Instr is what bears on an instruction's cost.
type Instr struct {
	Op            *isa.Op
	Reads, Writes []Registers
	Wait          isa.Wait // if the opcode waits
	// Copies counts the operations that came from a phi, a parallel copy or the
	// building of a vector.
	Copies uint8
	DPP    bool
	// Miss marks a scalar load that is likely to miss the cache.
	Miss bool
}

// Registers are some that lie together.
type Registers struct{ First, Count isa.Reg }

// Counts are the statistics that only the compiler knows.
type Counts struct {
	SpillSGPRs, SpillVGPRs, Spills, Fills int
	PreSGPRs, PreVGPRs                    int
	VClause, SClause, Loops               int
}

// Stats are all the statistics.
type Stats struct {
	Counts
	MaxWaves, Instrs, CodeSize, SGPRs, VGPRs, LDS, Scratch int
	Latency, InvThroughput                                 int
	Copies, Branches, VALU, SALU, VMEM, SMEM, VOPD         int
	Hash                                                   uint32
}

// Measure completes the counts of a program.
func Measure(p *Program, counts Counts) Stats {
	s := Stats{
		Counts: counts, CodeSize: p.CodeSize, Hash: crc32.ChecksumIEEE(p.Code), VGPRs: p.VGPRs,
		LDS: p.Chip.AllocatedLDS(p.LDSBytes), Scratch: p.Chip.AllocatedScratch(p.ScratchBytes, p.WaveSize),
		MaxWaves: p.waves() * p.WaveSize / 32,
	}
	for _, a := range p.Args {
		if a.Reg < isa.V0 {
			s.SGPRs = max(s.SGPRs, int(a.Reg)+1)
		}
	}
	for _, b := range p.Blocks {
		for i := range b.Instrs {
			s.count(&b.Instrs[i])
		}
	}
	latency, invThroughput := estimateCycles(p, nil)
	s.Latency, s.InvThroughput = int(math.Round(latency)), int(math.Round(invThroughput))
	return s
}

func (p *Program) waves() int { return p.Chip.Waves(p.WaveSize, p.VGPRs, p.Group) }

func (s *Stats) count(in *Instr) {
	s.Instrs++
	s.Copies += int(in.Copies)
	if in.Op == isa.VDual {
		s.VOPD++
	}
	switch class := in.Op.Class; {
	case in.Op.Format.IsVALU():
		s.VALU++
	case class == isa.ClassSALU:
		s.SALU++
	case class == isa.ClassSMEM:
		s.SMEM++
	case class == isa.ClassVMEM:
		s.VMEM++
	case class == isa.ClassBranch:
		s.Branches++
	}
	for _, r := range in.Writes {
		if r.First < isa.VCC {
			s.SGPRs = max(s.SGPRs, int(r.First+r.Count))
		}
	}
}
