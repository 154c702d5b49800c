package rdna

import (
	"math/bits"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

func (s *emitter) emit(op *isa.Op, defs []operand, args ...operand) *instr {
	in := s.newInstr(op, defs, args...)
	s.block.instrs = append(s.block.instrs, in)
	return in
}

// effect emits an instruction that has no result, and must stay.
func (s *emitter) effect(op *isa.Op, args ...operand) *instr {
	in := s.emit(op, nil, args...)
	in.flags |= flagEffect
	return in
}

// define emits an instruction with one new result, and returns that.
func (s *emitter) define(op *isa.Op, c class, args ...operand) operand {
	def := s.newTemp(c)
	s.emit(op, []operand{def}, args...)
	return def
}

// last returns the instruction that was just emitted.
func (s *emitter) last() *instr { return s.block.instrs[len(s.block.instrs)-1] }

// salu emits a scalar instruction, which has room for one literal.
func (s *emitter) salu(op *isa.Op, args ...operand) operand {
	if len(args) == 2 && isLiteral(args[0], op.Src[0]) && isLiteral(args[1], op.Src[1]) && args[0].value != args[1].value {
		args[0] = s.define(opCopy, s1, args[0]) // leaves SCC alone
	}
	if op.Dst == isa.None {
		s.emit(op, nil, args...)
		return operand{}
	}
	return s.define(op, class{sgpr, uint8(op.Dst.Dwords(s.WaveSize))}, args...)
}

// masks emits an operation on lane masks.
func (s *emitter) masks(op isa.Pair, args ...operand) operand {
	return s.salu(op.For(s.WaveSize), args...)
}

// setExec emits an operation on lane masks whose result goes to EXEC.
func (s *emitter) setExec(op isa.Pair, args ...operand) {
	s.emit(op.For(s.WaveSize), []operand{s.exec()}, args...)
}

// valu emits a vector instruction. It can read two scalar values, of which one
// may be a literal; others are copied to VGPRs.
func (s *emitter) valu(op *isa.Op, args ...operand) operand {
	var room [3]operand
	scalars, literal := room[:0], -1
	for i := range args {
		if o := args[i].bare(); o.isConst() && op.Src[i] == isa.Mask || isLiteral(o, op.Src[i]) && literal >= 0 && args[literal].value != o.value {
			args[i] = s.define(opCopy, o.class, o)
		} else if isLiteral(o, op.Src[i]) {
			literal = i
		}
		if o := args[i].bare(); (o.isReg() && o.bank == sgpr || isLiteral(o, op.Src[i])) && !slices.Contains(scalars, o) {
			scalars = append(scalars, o)
		}
	}
	if len(scalars) > 2 {
		// Prefer one that has a copy already. A mask, which is last, must stay.
		i := max(slices.IndexFunc(args, func(o operand) bool { return s.lookUp(copyKey(s.block, o)) >= 0 }), 0)
		moved := s.vector(args[i].bare())
		moved.modifiers = args[i].modifiers
		args[i] = moved
	}
	c := class{vgpr, uint8(op.Dst.Dwords(s.WaveSize))}
	if op.Dst == isa.Mask || op.Dst == isa.Scalar {
		c.bank = sgpr
	}
	return s.define(op, c, args...)
}

// vector returns o in VGPRs.
func (s *emitter) vector(o operand) operand {
	if o.inVGPR() {
		return o
	}
	o = orZero(o)
	return s.cached(copyKey(s.block, o), func() operand { return s.define(opCopy, class{vgpr, o.size}, o) })
}

// scalar returns a word that is the same in all lanes as a scalar operand.
func (s *emitter) scalar(o operand) operand {
	if o.inVGPR() {
		return s.define(isa.VReadfirstlaneB32, s1, o)
	}
	return o
}

// tuple joins words in adjacent registers. SGPRs come in powers of two.
func (s *emitter) tuple(b bank, words ...operand) operand {
	if len(words) == 1 && b == vgpr {
		return s.vector(words[0])
	}
	return s.freshTuple(b, words...)
}

func scalarSize(words int) uint8 { return 1 << bits.Len(uint(words-1)) }

// freshTuple is tuple for an operand that its instruction overwrites.
func (s *emitter) freshTuple(b bank, words ...operand) operand {
	size := len(words)
	if b == sgpr {
		size = int(scalarSize(size))
	}
	args := s.room(size)[:size]
	for i, o := range words {
		if args[i] = o; b == sgpr {
			args[i] = s.scalar(o)
		}
	}
	return s.define(opVector, class{b, uint8(size)}, args...)
}

// split returns the words of a temporary.
func (s *emitter) split(o operand) []operand {
	if o.size == 1 {
		return s.one(o)
	}
	words := s.room(int(o.size))
	for range o.size {
		words = append(words, s.newTemp(class{o.bank, 1}))
	}
	s.emit(opSplit, words, o)
	return words
}
