package rdna

import (
	"hash/crc32"
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// Stats are the statistics of docs/statistics.md. Those that the final code
// does not show are counted by the phase that knows them.
type Stats struct {
	MaxWaves, Instrs, CodeSize, SGPRs, VGPRs, SpillSGPRs, SpillVGPRs, LDS, Scratch int
	Latency, InvThroughput, VClause, SClause                                       int
	Hash                                                                           uint32
	Copies, Branches, PreSGPRs, PreVGPRs, VALU, SALU, VMEM, SMEM                   int
	Spills, Fills, Loops                                                           int
}

func measure(p *Program) {
	s := &p.Stats
	for _, a := range p.Args {
		if a.Reg < isa.V0 {
			s.SGPRs = max(s.SGPRs, int(a.Reg)+1)
		}
	}
	for _, b := range p.blocks {
		for _, in := range b.instrs {
			s.count(in)
		}
	}
	s.CodeSize, s.Hash, s.VGPRs = p.CodeSize, crc32.ChecksumIEEE(p.Code), p.VGPRs
	s.LDS, s.Scratch = p.chip.AllocatedLDS(p.LDSBytes), p.chip.AllocatedScratch(p.ScratchBytes, p.WaveSize)
	s.MaxWaves = p.waves(p.VGPRs) * p.WaveSize / 32
	latency, invThroughput := estimateCycles(p)
	s.Latency, s.InvThroughput = int(math.Round(latency)), int(math.Round(invThroughput))
}

func (s *Stats) count(in *instr) {
	s.Instrs++
	if in.has(flagCopy) {
		s.Copies++
	}
	switch class := in.op.Class; {
	case in.op.Format.IsVALU():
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
	for _, def := range in.defs {
		if def.reg < isa.VCC {
			s.SGPRs = max(s.SGPRs, int(def.reg)+int(def.size))
		}
	}
}
