package ir

import "iter"

// A Shader is one entry point.
type Shader struct {
	Interface
	Variables []*Variable
	Body      List
	// Blocks holds every block in program order, indexed by ID.
	Blocks []*Block

	numValues int32
	made      [NumOps]bool // see MayHave
	// Values and their operand lists are cut from slabs, since a shader makes
	// thousands and drops them all at once.
	values  []Value
	details []details
	args    []*Value
	slots   []int32
	uses    []Use
}

// NewShader returns a shader whose body is one empty block.
func NewShader(iface Interface) *Shader {
	s := &Shader{Interface: iface}
	s.Body.init(nil)
	s.UpdateCFG()
	return s
}

// NumValues returns a bound on value IDs, for sizing side tables.
func (s *Shader) NumValues() int { return int(s.numValues) }

// MayHave reports false only if no value has the operation. It learns of
// removed values when the shader is renumbered.
func (s *Shader) MayHave(op Op) bool { return s.made[op] }

// Entry returns the first block.
func (s *Shader) Entry() *Block { return s.Body.First }

// Values visits every value in program order, as [Block.Values] does.
func (s *Shader) Values() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, b := range s.Blocks {
			for v := range b.Values() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Size returns the number of instructions.
func (s *Shader) Size() int {
	n := 0
	for range s.Values() {
		n++
	}
	return n
}

// Renumber makes value IDs dense, and increasing in program order.
func (s *Shader) Renumber() {
	s.numValues, s.made = 0, [NumOps]bool{}
	for v := range s.Values() {
		v.ID, s.made[v.Op] = s.numValues, true
		s.numValues++
	}
}

// A Variable is an array of vectors that is private to an invocation. Its
// elements are undefined until they are stored.
type Variable struct {
	ID   int // its index in Shader.Variables
	Type Type
	Len  uint32
	// Origin has the place of the last store that the front end met.
	Origin Origin
}

// NewVariable adds a variable of n elements.
func (s *Shader) NewVariable(t Type, n uint32) *Variable {
	v := &Variable{ID: len(s.Variables), Type: t, Len: n}
	s.Variables = append(s.Variables, v)
	return v
}

const slabSize = 128

// cut returns an empty slice with room for n elements of a slab.
func cut[T any](slab *[]T, n int) []T {
	if len(*slab) < n {
		*slab = make([]T, max(n, 2*slabSize))
	}
	s := (*slab)[:0:n]
	*slab = (*slab)[n:]
	return s
}

func (s *Shader) newValue(op Op, t Type, attr Attr, args []*Value) *Value {
	if len(s.values) == 0 {
		s.values, s.details = make([]Value, slabSize), make([]details, slabSize)
	}
	v := &s.values[0]
	v.details = &s.details[0]
	s.values, s.details = s.values[1:], s.details[1:]
	v.ID, v.Op, v.Type, v.Attr = s.numValues, op, t, attr
	v.TowardZero = s.Truncates(op, t.Bits)
	s.numValues++
	s.made[op] = true
	v.Args, v.slots, v.Uses = cut(&s.args, len(args)), cut(&s.slots, len(args)), cut(&s.uses, 2)
	for _, a := range args {
		v.addArg(a)
	}
	return v
}
