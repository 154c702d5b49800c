package spv

import (
	"errors"
	"fmt"
	"iter"
)

// A Note is one decoration of an ID or of a member, with its first operand.
type Note struct {
	Kind          Decoration
	Member, Value uint32
	earlier       int32 // the same ID's previous note, numbered as in latest
}

// Whole is the member number of a note that is not on a member.
const Whole = ^uint32(0)

// maxNotes stops groups, which can each be applied to the next, from growing without end.
const maxNotes = 1 << 20

// ErrTooManyNotes is the one error of [Decorations.Add] that a valid module can cause.
var ErrTooManyNotes = fmt.Errorf("more than %d decorations", maxNotes)

// Decorations holds the notes on each ID.
type Decorations struct {
	latest []int32 // by ID: one more than an index into notes
	notes  []Note
	// WorkgroupSize is the ID that is decorated as that built-in, or 0.
	WorkgroupSize uint32
}

// NewDecorations returns an empty table for a module's IDs.
func NewDecorations(b Binary) Decorations {
	return Decorations{latest: make([]int32, min(b.Bound(), MaxBound))}
}

// Add takes note of an instruction, if it gives decorations with literals or IDs as operands.
func (d *Decorations) Add(in *Instruction) error {
	onWhole := in.Op == OpDecorate || in.Op == OpDecorateId
	onMember := in.Op == OpMemberDecorate || in.Op == OpMemberDecorateIdEXT
	switch {
	case onWhole && len(in.Operands) < 2, onMember && len(in.Operands) < 3:
		return errors.New("too few operands")
	case onWhole:
		return d.add(in.At(0), Note{Member: Whole, Kind: Decoration(in.At(1)), Value: in.At(2)})
	case onMember:
		return d.add(in.At(0), Note{Member: in.At(1), Kind: Decoration(in.At(2)), Value: in.At(3)})
	case in.Op == OpGroupDecorate, in.Op == OpGroupMemberDecorate:
		return d.addGroup(in)
	}
	return nil
}

func (d *Decorations) addGroup(in *Instruction) error {
	for i := 1; i < len(in.Operands); i++ {
		id, member := in.At(i), Whole
		if in.Op == OpGroupMemberDecorate {
			i++
			member = in.At(i)
		}
		for n := range d.On(in.At(0)) {
			n.Member = member
			if err := d.add(id, n); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Decorations) add(id uint32, n Note) error {
	switch {
	case id == 0 || int(id) >= len(d.latest):
		return errors.New("the ID is past the bound")
	case len(d.notes) >= maxNotes:
		return ErrTooManyNotes
	case n.Kind == DecorationBuiltIn && BuiltIn(n.Value) == BuiltInWorkgroupSize:
		d.WorkgroupSize = id
	}
	n.earlier = d.latest[id]
	d.notes = append(d.notes, n)
	d.latest[id] = int32(len(d.notes))
	return nil
}

// On yields the notes on an ID and its members, the latest first.
func (d *Decorations) On(id uint32) iter.Seq[Note] {
	return func(yield func(Note) bool) {
		if int(id) >= len(d.latest) {
			return
		}
		for i := d.latest[id]; i != 0 && yield(d.notes[i-1]); {
			i = d.notes[i-1].earlier
		}
	}
}
