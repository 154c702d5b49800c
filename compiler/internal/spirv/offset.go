package spirv

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// A sum is an offset whose constant part is kept apart. The rest may be nil.
type sum struct {
	rest     *ir.Value
	constant int64
}

// advance returns s + i * stride, computed in a size.
func (t *table) advance(s sum, i subscript, stride uint64, bits uint8) sum {
	if i.ssa == nil {
		s.constant += i.n * int64(stride)
		return s
	}
	term := t.convert(ir.OpI2I, bits, i.ssa)
	if stride != 1 {
		term = t.with(ir.OpIMul, term, int64(stride))
	}
	if s.rest != nil {
		term = t.alu(ir.OpIAdd, s.rest, term)
	}
	return sum{term, s.constant}
}

// flatten returns the index of element i of array number s, among arrays of n
// elements that lie end to end.
func (t *table) flatten(s sum, n uint32, i subscript) sum {
	s.constant *= int64(n)
	if s.rest != nil {
		s.rest = t.with(ir.OpIMul, s.rest, int64(n))
	}
	return t.advance(s, i, 1, 32)
}

func (t *table) total(s sum) *ir.Value {
	switch {
	case s.rest == nil:
		return t.uint32(uint32(s.constant))
	case s.constant == 0:
		return s.rest
	}
	return t.with(ir.OpIAdd, s.rest, s.constant)
}
