package ir

import "strconv"

// A Type is a vector of one to four components of 1, 8, 16, 32 or 64 bits.
// The zero Type is that of an instruction with no result.
type Type struct {
	Bits  uint8
	Comps uint8
}

// Common types.
var (
	Void = Type{}
	Bool = Type{1, 1}
	Word = Type{32, 1}
)

// Scalar returns the type of one component.
func (t Type) Scalar() Type { return Type{t.Bits, 1} }

// Vector returns the type of n components of t's size.
func (t Type) Vector(n int) Type { return Type{t.Bits, uint8(n)} }

// Bytes returns the size of t in memory.
func (t Type) Bytes() uint32 { return uint32(t.Bits) / 8 * uint32(t.Comps) }

func (t Type) String() string {
	if t.Comps > 1 {
		return strconv.Itoa(int(t.Bits)) + "x" + strconv.Itoa(int(t.Comps))
	}
	return strconv.Itoa(int(t.Bits))
}

// A Value is an instruction and, unless its type is Void, its result.
//
// It has only what every walk of a shader reads, and fills one cache line. The
// passes over a large shader are bound by how fast memory delivers those.
type Value struct {
	// ID is unique in the shader and below [Shader.NumValues].
	ID   int32
	Op   Op
	Type Type
	// Exact forbids rewrites that could change a float result.
	Exact bool
	// Args are the operands. Change them only through SetArg, SetArgs and the
	// phi methods, which keep the use lists.
	Args []*Value
	// Block is nil once the value has been removed.
	Block      *Block
	prev, next *Value
	*details
}

// details are the rest of a value.
type details struct {
	Attr
	// Divergent says that active lanes may hold different results.
	Divergent bool
	// Relaxed says that a driver may compute the value, and take its operands, in
	// 16 bits. Like a [Leeway], it is only found in a shader for reference.
	Relaxed bool
	// TowardZero says that the shader's mode has the result rounded so.
	TowardZero bool
	Origin     Origin
	// From gives, for a phi, the predecessor that each operand comes from.
	From []*Block
	// Uses has an entry for each operand that is this value, in no order.
	Uses  []Use
	slots []int32 // slots[i] is operand i's index in Args[i].Uses
}

// A Use is operand number Index of User.
type Use struct {
	User  *Value
	Index int32
}

// Block returns the block in which the operand must be available: for a phi,
// the predecessor that it comes from.
func (u Use) Block() *Block {
	if u.User.Op == OpPhi {
		return u.User.From[u.Index]
	}
	return u.User.Block
}

// Attr holds an instruction's fixed parameters. The operation table says which
// of them each operation has; the others are zero.
type Attr struct {
	// Imm is a constant's bits, zero-extended, or the operation's selector: a
	// Swizzle, Sysval, Atomic, Barrier, Leeway, cluster size or gathered component.
	Imm uint64
	// Base is added to a byte offset, or is an input's or output's Slot.
	Base    uint32
	Tex     TexArgs
	Combine Op // the operation of a reduction or scan
	Access  Access
	Res     *Resource
	Sampler *Resource
	Var     *Variable
}

// Access qualifies a memory or image operation.
type Access uint8

// The access qualifiers.
const (
	Reorder    Access = 1 << iota // nothing writes this memory while the shader runs
	Coherent                      // other workgroups see the access
	Volatile                      // the access may not be removed or merged
	NonUniform                    // lanes may use different descriptors; of a read_first, that it picks the next of them
)

// Next returns the following value in the block, or nil.
func (v *Value) Next() *Value { return v.next }

// Prev returns the preceding value in the block, or nil.
func (v *Value) Prev() *Value { return v.prev }

func (v *Value) addArg(a *Value) {
	v.slots = append(v.slots, int32(len(a.Uses)))
	a.Uses = append(a.Uses, Use{v, int32(len(v.Args))})
	v.Args = append(v.Args, a)
}

// release takes operand i off its definition's use list.
func (v *Value) release(i int) {
	a, slot := v.Args[i], v.slots[i]
	last := a.Uses[len(a.Uses)-1]
	a.Uses[slot] = last
	last.User.slots[last.Index] = slot
	a.Uses = a.Uses[:len(a.Uses)-1]
}

// SetArg replaces operand i.
func (v *Value) SetArg(i int, a *Value) {
	v.release(i)
	v.Args[i], v.slots[i] = a, int32(len(a.Uses))
	a.Uses = append(a.Uses, Use{v, int32(i)})
}

// SetArgs replaces all operands. args may be a tail of v.Args.
func (v *Value) SetArgs(args ...*Value) {
	for i := range v.Args {
		v.release(i)
	}
	v.Args, v.slots = v.Args[:0], v.slots[:0]
	for _, a := range args {
		v.addArg(a)
	}
}

// AddSource gives a phi the operand that arrives from a predecessor.
func (v *Value) AddSource(from *Block, a *Value) {
	v.addArg(a)
	v.From = append(v.From, from)
}

// RemoveSource removes a phi's operand i, and moves the last one to its place.
func (v *Value) RemoveSource(i int) {
	last := len(v.Args) - 1
	v.SetArg(i, v.Args[last])
	v.From[i] = v.From[last]
	v.release(last)
	v.Args, v.slots, v.From = v.Args[:last], v.slots[:last], v.From[:last]
}

// Source returns the operand of a phi that arrives from a block, or nil.
func (v *Value) Source(from *Block) *Value {
	for i, b := range v.From {
		if b == from {
			return v.Args[i]
		}
	}
	return nil
}

// ReplaceUses makes every user of v use w.
func (v *Value) ReplaceUses(w *Value) {
	if v.Origin.Name != 0 {
		w.Suggest(v.Origin.Name)
	}
	for v != w && len(v.Uses) > 0 {
		u := v.Uses[len(v.Uses)-1]
		u.User.SetArg(int(u.Index), w)
	}
}

// Replace makes every user of v use w, and removes v.
func (v *Value) Replace(w *Value) {
	v.ReplaceUses(w)
	v.Remove()
}

// Remove deletes v. Any remaining users must be removed too.
func (v *Value) Remove() {
	v.SetArgs()
	v.From = nil
	v.unlink()
}

// RemoveTree deletes v, and then every operand that this leaves dead.
func (v *Value) RemoveTree() {
	var room [16]*Value
	work := append(room[:0], v.Args...)
	v.Remove()
	for len(work) > 0 {
		a := work[len(work)-1]
		work = work[:len(work)-1]
		if a.Block != nil && len(a.Uses) == 0 && !a.HasEffect() {
			work = append(work, a.Args...)
			a.Remove()
		}
	}
}

// MoveTo moves v to a position.
func (v *Value) MoveTo(at Cursor) {
	if at.Before != v {
		v.unlink()
		v.link(at)
	}
}

func (v *Value) unlink() {
	if v.prev != nil {
		v.prev.next = v.next
	} else {
		v.Block.First = v.next
	}
	if v.next != nil {
		v.next.prev = v.prev
	} else {
		v.Block.Last = v.prev
	}
	// v.next stays, so that an iteration that holds v can go on.
	v.Block = nil
}

func (v *Value) link(at Cursor) {
	v.Block, v.next = at.Block, at.Before
	if v.next != nil {
		v.prev, v.next.prev = v.next.prev, v
	} else {
		v.prev, at.Block.Last = at.Block.Last, v
	}
	if v.prev != nil {
		v.prev.next = v
	} else {
		at.Block.First = v
	}
}
