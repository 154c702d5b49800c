package memory

import (
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// kinds is a set of the ways in which a word is used.
type kinds uint8

const (
	asFloat kinds = 1 << iota
	asInteger
)

// usesOf returns how the instructions that take component c of v read it.
func usesOf(v *ir.Value, c int) (k kinds) {
	for _, u := range v.Uses {
		switch user := u.User; {
		case user.IsVec():
			k |= usesOf(user, int(u.Index))
		case user.IsMov():
			for i := range int(user.Type.Comps) {
				if user.Swizzle().At(i) == c {
					k |= usesOf(user, i)
				}
			}
		case user.IsALU():
			k |= [...]kinds{ir.Float: asFloat, ir.Int: asInteger, ir.Uint: asInteger}[user.Op.Info().Args[u.Index].Kind]
		}
	}
	return k
}

// wordUses says how the words that are loaded from one binding are used.
type wordUses struct {
	fixed   map[uint32]kinds // by offset
	indexed kinds
}

// Retype corrects the layouts of buffers by how their words are used. Translators from
// Direct3D declare each constant buffer as floats and each other one as integers, and
// cast what they load. Test inputs that went by that would be loop counts in the
// billions, and denormal floats.
func Retype(s *ir.Shader) {
	type binding struct{ set, number uint32 }
	uses := map[binding]*wordUses{}
	for v := range s.Values() {
		if v.Res == nil || !v.IsLoad() || v.Type.Bits != 32 {
			continue
		}
		b := binding{v.Res.Set, v.Res.Binding}
		if uses[b] == nil {
			uses[b] = &wordUses{fixed: map[uint32]kinds{}}
		}
		for c := range int(v.Type.Comps) {
			if v.Offset().IsConst() {
				uses[b].fixed[uint32(v.Offset().Imm)+v.Base+4*uint32(c)] |= usesOf(v, c)
			} else {
				uses[b].indexed |= usesOf(v, c)
			}
		}
	}
	for _, r := range s.Resources {
		if u := uses[binding{r.Set, r.Binding}]; u != nil && r.IsBuffer() && r.Set != ir.DriverSet {
			u.correct(&r.Layout)
		}
	}
}

// correct changes a layout that is nothing but words of one kind.
func (u *wordUses) correct(l *ir.Layout) {
	word := l
	for len(word.Fields) == 1 {
		word = &word.Fields[0]
	}
	if word.Bits != 32 || word == l {
		return
	}
	word.Kind = u.indexed.correct(word.Kind)
	declared, size := word.Kind, l.Size()
	for _, offset := range slices.Sorted(maps.Keys(u.fixed)) {
		if kind := u.fixed[offset].correct(declared); kind != declared && offset < size && offset%4 == 0 {
			l.Fields = append(l.Fields, ir.Layout{Offset: offset, Kind: kind, Bits: 32})
		}
	}
}

// correct returns the kind of a word that has these uses.
func (k kinds) correct(declared ir.Kind) ir.Kind {
	switch {
	case k == asFloat:
		return ir.Float
	case k == asInteger && declared == ir.Float:
		return ir.Uint
	}
	return declared
}
