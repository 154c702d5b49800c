package emit

import (
	"math/bits"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

func (s *Emitter) Emit(op *isa.Op, defs []mir.Operand, args ...mir.Operand) *mir.Instr {
	in := s.NewInstr(op, defs, args...)
	s.Block.Instrs = append(s.Block.Instrs, in)
	return in
}

// Effect emits an instruction that has no result, and must stay.
func (s *Emitter) Effect(op *isa.Op, args ...mir.Operand) *mir.Instr {
	in := s.Emit(op, nil, args...)
	in.Flags |= mir.FlagEffect
	return in
}

// Define emits an instruction with one new result, and returns that.
func (s *Emitter) Define(op *isa.Op, c mir.Class, args ...mir.Operand) mir.Operand {
	def := s.NewTemp(c)
	s.Emit(op, []mir.Operand{def}, args...)
	return def
}

// Last returns the instruction that was just emitted.
func (s *Emitter) Last() *mir.Instr { return s.Block.Instrs[len(s.Block.Instrs)-1] }

// SALU emits a scalar instruction, which has room for one literal.
func (s *Emitter) SALU(op *isa.Op, args ...mir.Operand) mir.Operand {
	if len(args) == 2 && mir.IsLiteral(args[0], op.Src[0]) && mir.IsLiteral(args[1], op.Src[1]) && args[0].Value != args[1].Value {
		args[0] = s.Define(mir.OpCopy, mir.S1, args[0]) // leaves SCC alone
	}
	if op.Dst == isa.None {
		s.Emit(op, nil, args...)
		return mir.Operand{}
	}
	return s.Define(op, mir.SGPR.Class(op.Dst.Dwords(s.WaveSize)), args...)
}

// Masks emits an operation on lane masks.
func (s *Emitter) Masks(op isa.Pair, args ...mir.Operand) mir.Operand {
	return s.SALU(op.For(s.WaveSize), args...)
}

// SetExec emits an operation on lane masks whose result goes to EXEC.
func (s *Emitter) SetExec(op isa.Pair, args ...mir.Operand) {
	s.Emit(op.For(s.WaveSize), []mir.Operand{s.Exec()}, args...)
}

// VALU emits a vector instruction. It can read two scalar values, of which one
// may be a literal; others are copied to VGPRs.
func (s *Emitter) VALU(op *isa.Op, args ...mir.Operand) mir.Operand {
	var room [3]mir.Operand
	scalars, literal := room[:0], -1
	for i := range args {
		if o := args[i].Bare(); o.IsConst() && op.Src[i] == isa.Mask || mir.IsLiteral(o, op.Src[i]) && literal >= 0 && args[literal].Value != o.Value {
			args[i] = s.Define(mir.OpCopy, o.Class, o)
		} else if mir.IsLiteral(o, op.Src[i]) {
			literal = i
		}
		if o := args[i].Bare(); (o.IsReg() && o.Bank == mir.SGPR || mir.IsLiteral(o, op.Src[i])) && !slices.Contains(scalars, o) {
			scalars = append(scalars, o)
		}
	}
	if len(scalars) > 2 {
		// Prefer one that has a copy already. A mask, which is last, must stay.
		i := max(slices.IndexFunc(args, func(o mir.Operand) bool { return s.lookUp(copyKey(s.Block, o)) >= 0 }), 0)
		moved := s.Vector(args[i].Bare())
		moved.Modifiers = args[i].Modifiers
		args[i] = moved
	}
	c := mir.VGPR.Class(op.Dst.Dwords(s.WaveSize))
	if op.Dst == isa.Mask || op.Dst == isa.Scalar {
		c.Bank = mir.SGPR
	}
	return s.Define(op, c, args...)
}

// Vector returns o in VGPRs.
func (s *Emitter) Vector(o mir.Operand) mir.Operand {
	if o.InVGPR() {
		return o
	}
	o = mir.OrZero(o)
	return s.Cached(copyKey(s.Block, o), func() mir.Operand { return s.Define(mir.OpCopy, mir.Class{Bank: mir.VGPR, Size: o.Size}, o) })
}

// Scalar returns a word that is the same in all lanes as a scalar operand.
func (s *Emitter) Scalar(o mir.Operand) mir.Operand {
	if o.InVGPR() {
		return s.Define(isa.VReadfirstlaneB32, mir.S1, o)
	}
	return o
}

// Tuple joins words in adjacent registers. SGPRs come in powers of two.
func (s *Emitter) Tuple(b mir.Bank, words ...mir.Operand) mir.Operand {
	if len(words) == 1 && b == mir.VGPR {
		return s.Vector(words[0])
	}
	return s.FreshTuple(b, words...)
}

func ScalarSize(words int) uint8 { return 1 << bits.Len(uint(words-1)) }

// FreshTuple is tuple for an operand that its instruction overwrites.
func (s *Emitter) FreshTuple(b mir.Bank, words ...mir.Operand) mir.Operand {
	size := len(words)
	if b == mir.SGPR {
		size = int(ScalarSize(size))
	}
	args := s.Room(size)[:size]
	for i, o := range words {
		args[i] = o
		if b == mir.SGPR {
			args[i] = s.Scalar(o)
		}
	}
	return s.Define(mir.OpVector, b.Class(size), args...)
}

// Split returns the words of a temporary.
func (s *Emitter) Split(o mir.Operand) []mir.Operand {
	if o.Size == 1 {
		return s.One(o)
	}
	words := s.Room(int(o.Size))
	for range o.Size {
		words = append(words, s.NewTemp(o.Bank.Class(1)))
	}
	s.Emit(mir.OpSplit, words, o)
	return words
}
