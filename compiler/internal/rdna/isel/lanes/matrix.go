package lanes

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// MatrixProduct selects WMMA. In a wave of 32, two values share one instruction.
func (s *Selector) MatrixProduct(v *ir.Value) []mir.Operand {
	mode := ir.MatrixMode(v.Imm)
	last := s.product
	if last == nil || last.Block != v.Block || ir.MatrixMode(last.Imm)^mode != ir.MatrixLater || !slices.Equal(last.Args, v.Args) {
		s.product, s.sums = v, s.multiply(v)
	}
	return s.sums[4*(mode&ir.MatrixLater):][:4]
}

func (s *Selector) multiply(v *ir.Value) []mir.Operand {
	a, b, c := v.Matrices()
	op, mode := isa.VWmmaF3216x16x16F16, ir.MatrixMode(v.Imm)
	if a[0].Type.Bits == 8 {
		op = isa.VWmmaI3216x16x16Iu8
	} else if v.Type.Bits == 16 {
		op = isa.VWmmaF1616x16x16F16
	}
	if !s.Target.Has(op) {
		panic(fault.Unsupported.Errorf("a product of cooperative matrices, on %s", s.Target.Name))
	}
	left, right := s.factor(a), s.factor(b)
	left.Neg, right.Neg = mode&ir.MatrixSignedA != 0, mode&ir.MatrixSignedB != 0
	var addends []mir.Operand
	for _, vector := range c {
		addends = append(addends, s.Words(vector)...)
	}
	sums := s.Define(op, mir.VGPR.Class(len(addends)), left, right, s.FreshTuple(mir.VGPR, addends...))
	s.Last().Flags |= mir.FlagTied
	if mode&ir.MatrixSaturates != 0 {
		s.Last().Flags |= mir.FlagClamp
	}
	return s.Split(sums)
}

// factor packs a row or a column into adjacent registers.
func (s *Selector) factor(vectors []*ir.Value) mir.Operand {
	var words []mir.Operand
	for _, vector := range vectors {
		each := 32 / int(vector.Type.Bits)
		for first := 0; first < 4; first += each {
			words = append(words, s.packWord(vector, first, each))
		}
	}
	return s.Tuple(mir.VGPR, words...)
}

// packWord joins n components, unless they were cut from a word that has them so.
func (s *Selector) packWord(vector *ir.Value, first, n int) mir.Operand {
	size := uint32(vector.Type.Bits)
	whole := cutFrom(vector, first, 0)
	for i := 1; i < n; i++ {
		if cutFrom(vector, first+i, uint64(i)*uint64(size)) != whole {
			whole = nil
		}
	}
	if whole != nil {
		return s.Word(whole)
	}
	pieces := s.Words(vector)[first:][:n]
	word := pieces[n-1]
	for _, piece := range slices.Backward(pieces[:n-1]) {
		word = s.VALU(isa.VLshlOrB32, word, mir.Word(size), s.Binary(ir.OpIAnd, mir.Word(1<<size-1), piece))
	}
	return word
}

// cutFrom returns the word in which a component lies at some bit, or nil.
func cutFrom(vector *ir.Value, c int, bit uint64) *ir.Value {
	piece, _ := vector.Component(c)
	if piece.Op != ir.OpU2U || piece.Args[0].Type != ir.Word {
		return nil
	}
	switch word := piece.Args[0]; {
	case bit == 0:
		return word
	case word.Op == ir.OpUShr && word.Args[1].Is(bit):
		return word.Args[0]
	}
	return nil
}
