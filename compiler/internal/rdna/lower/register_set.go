package lower

import (
	"iter"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A registerSet has a bit for each register.
type registerSet [isa.NumRegs / 64]uint64

func (s *registerSet) add(r isa.Reg)      { s[r/64] |= 1 << (r % 64) }
func (s *registerSet) remove(r isa.Reg)   { s[r/64] &^= 1 << (r % 64) }
func (s *registerSet) has(r isa.Reg) bool { return s[r/64]>>(r%64)&1 != 0 }

func (s *registerSet) addAll(regs iter.Seq[isa.Reg]) {
	for r := range regs {
		s.add(r)
	}
}

func (s *registerSet) hasAny(regs iter.Seq[isa.Reg]) bool {
	for r := range regs {
		if s.has(r) {
			return true
		}
	}
	return false
}

func (s *registerSet) merge(other *registerSet) {
	for i, word := range other {
		s[i] |= word
	}
}
