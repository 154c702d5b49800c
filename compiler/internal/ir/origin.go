package ir

import "slices"

// A Place says which part of the source some code is for. It is one of the constants,
// or else indexes [Source.Lines].
//
// A pass need not know of places. What it builds before or after a value is for the
// place of that value, a copy keeps its original's, and a phi has its construct's.
type Place uint16

// The places that are not lines.
const (
	// Unplaced code has no place of its own, and is charged to the code that follows it.
	// All code is, in a shader that has no [Source].
	Unplaced Place = iota
	NoLine         // the module gives none
	Prologue       // what a wave does before the entry point's first statement
	Epilogue       // what its stage asks of it after the last
	FirstLine
)

// LineOr returns p if it is a line, and otherwise another place.
func (p Place) LineOr(other Place) Place {
	if p >= FirstLine {
		return p
	}
	return other
}

// A Name indexes [Source.Names]. Zero is none.
type Name uint16

// An Origin says where a value is computed, and what the source calls it. It never
// bears on the code.
type Origin struct {
	Place Place
	Name  Name
}

// A Source is what the places and names of a shader refer to.
type Source struct {
	Files []File
	Lines []Line // by place
	Names []string
	// End is where the entry point returns.
	End Place
}

// A File is a source file. Its text is empty if the module does not hold it.
type File struct{ Name, Text string }

// A Line is a line of a file, in one inlined call of its function.
type Line struct {
	File, Number int
	Caller       Place // Unplaced in the entry point
}

// NewSource returns a source without lines or names.
func NewSource() *Source { return &Source{Lines: make([]Line, FirstLine), Names: []string{""}} }

// Return returns where the entry point does. The source may be nil.
func (s *Source) Return() Place {
	if s == nil {
		return Unplaced
	}
	return s.End
}

// Suggest names v unless it has a name. If v only arranges other values, it
// names those too, since they will outlive it.
func (v *Value) Suggest(name Name) {
	if name == 0 || v.Origin.Name != 0 || v.IsConst() || v.IsUndef() {
		return
	}
	v.Origin.Name = name
	if v.IsVec() || v.IsMov() {
		for _, a := range v.Args {
			a.Suggest(name)
		}
	}
}

// AdoptUnlined gives each value for which the module has no line the earliest of its
// users' lines. Such are DXC's reads of inputs, and much that spirv-opt builds.
func (s *Shader) AdoptUnlined() {
	if s.Source == nil {
		return
	}
	for _, b := range slices.Backward(s.Blocks) {
		for v := range b.Backward() {
			if v.Origin.Place == NoLine {
				v.Origin.Place = v.firstUse()
			}
		}
	}
}

// firstUse returns the line of a user that has one, or else NoLine. Lines are numbered
// in the order in which translation meets them.
func (v *Value) firstUse() Place {
	first := NoLine
	for _, u := range v.Uses {
		place := u.User.Origin.Place
		if place >= FirstLine && (first == NoLine || place < first) {
			first = place
		}
	}
	return first
}

// place returns the place that b is building for, if it has one.
func (b *Builder) place() Place {
	if b.Place == Unplaced && b.For != nil {
		return b.For.Origin.Place
	}
	return b.Place
}

// placeOf returns the place of a value that b has just made.
func (b *Builder) placeOf(v *Value) Place {
	switch place := b.place(); {
	case place != Unplaced:
		return place
	case v.Var != nil:
		return v.Var.Origin.Place
	}
	// The last operand of a store is its data.
	for i := len(v.Args) - 1; i >= 0; i-- {
		if a := v.Args[i]; !a.IsConst() && a.Origin.Place >= FirstLine {
			return a.Origin.Place
		}
	}
	return Unplaced
}

// joinPlace returns the place of the construct whose paths meet in b.
func (b *Block) joinPlace() Place {
	switch {
	case b.Prev != nil:
		return b.Prev.Place
	case b.List.Owner != nil:
		return b.List.Owner.Place
	}
	return Unplaced
}
