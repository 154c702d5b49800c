package memory

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
)

// A Sum is an offset whose constant part is kept apart. The rest may be nil.
type Sum struct {
	Rest     *ir.Value
	Constant int64
}

// Advance returns s + i * stride, computed in a size.
func Advance(t *value.Table, s Sum, i value.Subscript, stride uint64, bits uint8) Sum {
	if i.SSA == nil {
		s.Constant += i.N * int64(stride)
		return s
	}
	term := t.Convert(ir.OpI2I, bits, i.SSA)
	if stride != 1 {
		term = t.WithInt(ir.OpIMul, term, int64(stride))
	}
	if s.Rest != nil {
		term = t.ALU(ir.OpIAdd, s.Rest, term)
	}
	return Sum{term, s.Constant}
}

// flatten returns the index of element i of array number s, among arrays of n
// elements that lie end to end.
func flatten(t *value.Table, s Sum, n uint32, i value.Subscript) Sum {
	s.Constant *= int64(n)
	if s.Rest != nil {
		s.Rest = t.WithInt(ir.OpIMul, s.Rest, int64(n))
	}
	return Advance(t, s, i, 1, 32)
}

func total(t *value.Table, s Sum) *ir.Value {
	switch {
	case s.Rest == nil:
		return t.Word(uint32(s.Constant))
	case s.Constant == 0:
		return s.Rest
	}
	return t.WithInt(ir.OpIAdd, s.Rest, s.Constant)
}
