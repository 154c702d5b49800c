package ir

import "iter"

// A Block is a straight run of values: phis first, and last a branch if an if
// follows, or a break, or neither.
type Block struct {
	First, Last *Value
	// List holds the block. Prev and Next are the constructs on either side of
	// it, and are nil at the list's ends.
	List       *List
	Prev, Next *Construct

	// The rest is set by UpdateCFG.

	ID           int32
	Preds, Succs []*Block // a loop header's first predecessor is before the loop
	// Reachable is false after a construct that control never comes out of.
	// Such a block is empty, last in its list, and has no edges.
	Reachable bool
	Idom      *Block
	Loop      *Construct // the innermost loop around the block, or nil
	LoopDepth int32
	// enter and leave bracket those of the blocks that this one dominates.
	enter, leave int32
}

// A List is a sequence of blocks with a construct between each two.
type List struct {
	First, Last *Block
	Owner       *Construct // nil for a shader's body
}

// A Construct is an if or a loop.
type Construct struct {
	IsLoop        bool
	Before, After *Block
	Then, Else    List // of an if
	Body          List // of a loop; its first block is the header
	// Divergent says that lanes may take different sides of an if, or leave a
	// loop at different times.
	Divergent bool
	// DontFlatten and DontUnroll record the source's wish to keep the construct.
	DontFlatten, DontUnroll bool
	// Unroll records the source's wish to unroll a loop.
	Unroll bool
	Place  Place
}

func (l *List) init(owner *Construct) {
	b := &Block{List: l}
	*l = List{b, b, owner}
}

// Cond returns the condition of an if.
func (c *Construct) Cond() *Value { return c.Before.Last.Args[0] }

// Lists returns the body of a loop, or the two sides of an if.
func (c *Construct) Lists() []*List {
	if c.IsLoop {
		return []*List{&c.Body}
	}
	return []*List{&c.Then, &c.Else}
}

// Contains reports whether b is inside c.
func (c *Construct) Contains(b *Block) bool { return b.ID > c.Before.ID && b.ID < c.After.ID }

// BlocksIn returns the blocks inside c, in program order.
func (s *Shader) BlocksIn(c *Construct) []*Block { return s.Blocks[c.Before.ID+1 : c.After.ID] }

// IsEmpty reports whether l has no instruction and no construct.
func (l *List) IsEmpty() bool { return l.First == l.Last && l.First.First == nil }

// FallsThrough reports whether control can reach the end of l.
func (l *List) FallsThrough() bool { return l.Last.Reachable && !l.Last.Breaks() }

// Blocks visits the blocks of l and of the constructs in it, in program order.
// Unlike [Shader.Blocks], it needs no current control-flow graph.
func (l *List) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := l.First; yield(b) && b != l.Last; {
			b = b.following()
		}
	}
}

// following returns the next block in program order.
func (b *Block) following() *Block {
	switch owner := b.List.Owner; {
	case b.Next != nil && b.Next.IsLoop:
		return b.Next.Body.First
	case b.Next != nil:
		return b.Next.Then.First
	case owner == nil:
		return nil
	case b.List == &owner.Then:
		return owner.Else.First
	default:
		return owner.After
	}
}

// Breaks reports whether b ends in a break.
func (b *Block) Breaks() bool { return b.Last != nil && b.Last.Op == OpBreak }

// IsLoopHeader reports whether b is the first block of a loop.
func (b *Block) IsLoopHeader() bool {
	return b.Prev == nil && b.List.Owner != nil && b.List.Owner.IsLoop
}

// AtTopLevel reports whether b is outside all control flow.
func (b *Block) AtTopLevel() bool { return b.List.Owner == nil }

// Values visits b's values in order. The visitor may remove any value, and may
// move the visited one; values that it adds next to that one are not visited.
func (b *Block) Values() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.First; v != nil; {
			next := v.next
			if v.Block != nil && !yield(v) {
				return
			}
			v = next
		}
	}
}

// Backward is [Block.Values] from last to first.
func (b *Block) Backward() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.Last; v != nil; {
			prev := v.prev
			if v.Block != nil && !yield(v) {
				return
			}
			v = prev
		}
	}
}

// Phis visits b's phis, as [Block.Values] does.
func (b *Block) Phis() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := range b.Values() {
			if v.Op != OpPhi || !yield(v) {
				return
			}
		}
	}
}

// HasPhis reports whether b starts with a phi.
func (b *Block) HasPhis() bool { return b.First != nil && b.First.Op == OpPhi }

// A Cursor is a position in a block: before a value, or at the very end if
// Before is nil.
type Cursor struct {
	Block  *Block
	Before *Value
	// For is the value whose place the code that is built here takes, or nil.
	For *Value
}

// Before returns the position just before v.
func Before(v *Value) Cursor { return Cursor{v.Block, v, v} }

// After returns the first position after v at which v can be used.
func After(v *Value) Cursor {
	if v.Op == OpPhi {
		return Cursor{v.Block, v.Block.Start().Before, v}
	}
	return Cursor{v.Block, v.next, v}
}

// Start returns the position after b's phis.
func (b *Block) Start() Cursor {
	v := b.First
	for v != nil && v.Op == OpPhi {
		v = v.next
	}
	return Cursor{Block: b, Before: v}
}

// End returns the position before b's terminator.
func (b *Block) End() Cursor {
	if b.Last != nil && b.Last.Has(Terminator) {
		return Before(b.Last)
	}
	return Cursor{Block: b}
}
