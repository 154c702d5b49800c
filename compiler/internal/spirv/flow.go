package spirv

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file expresses forward jumps in an IR whose only jump is break.
//
// A path that jumps is left as an open end, the last block of some list. When
// translation arrives at the jump's target, the code there goes at the end of a
// list that all paths to the target run out of, and no other open path does:
//
//	if a { return }        if a {
//	rest              =>   } else { rest }
//
// If there is no such list, the paths set a flag that guards the code:
//
//	if a {                 if a {
//	    if b { return }        if b {} else { arrived = true }
//	}                 =>   } else { arrived = true }
//	rest                   if arrived { rest }
//
// A jump out of a loop is a break, with a flag if it leads anywhere but just
// after the loop. A path on which no lane goes on, after a kill, is forgotten:
// it may fall into whatever follows.
type flow struct {
	open []openEnd
	loop *loop // the innermost
	// transit has the lists that a path runs out of between setting a flag and
	// the if that tests it. Nothing more may be put at their ends unguarded.
	transit map[*ir.List]bool
}

// A target is a point ahead that paths may jump to.
type target struct {
	start *ir.Block // dominates those paths, which all lie in its list
	mark  int       // the number of open ends that are older than the target
	loop  *loop
}

type openEnd struct {
	block *ir.Block
	to    *target
}

type loop struct {
	*ir.Construct
	outer   *loop
	exit    *target
	exited  bool
	escapes []escape
}

// An escape is a jump from inside a loop to past its exit.
type escape struct {
	to   *target
	flag *ir.Variable
}

func (t *translator) newTarget() *target { return &target{t.b.Block, len(t.open), t.loop} }

// jump ends the current path.
func (t *translator) jump(to *target) {
	l := t.loop
	switch {
	case to.loop == l:
		t.open = append(t.open, openEnd{t.b.Block, to})
		return
	case to == l.exit:
		l.exited = true
	default:
		i := slices.IndexFunc(l.escapes, func(e escape) bool { return e.to == to })
		if i < 0 {
			i, l.escapes = len(l.escapes), append(l.escapes, escape{to, t.newFlag(l.Before)})
		}
		t.setFlag(l.escapes[i].flag, t.b.Block, 1)
	}
	t.b.Break()
}

// newFlag returns a flag that is cleared at the end of a block.
func (t *translator) newFlag(start *ir.Block) *ir.Variable {
	flag := t.shader.NewVariable(ir.Bool, 1)
	t.setFlag(flag, start, 0)
	return flag
}

func (t *translator) setFlag(flag *ir.Variable, in *ir.Block, to uint64) {
	t.shader.At(in.End()).StoreVar(flag, t.uint32(0), t.constant(ir.Bool, to))
}

func (t *translator) ifFlag(flag *ir.Variable) *ir.Construct {
	return t.b.If(t.b.LoadVar(flag, t.uint32(0)))
}

func (t *translator) enterLoop(exit *target) *ir.Construct {
	t.loop = &loop{Construct: t.b.Loop(), outer: t.loop, exit: exit}
	return t.loop.Construct
}

// leaveLoop sends each path that broke out of the loop on to its target.
func (t *translator) leaveLoop() {
	l := t.loop
	t.loop = l.outer
	t.b.Leave(l.Construct)
	for i, e := range l.escapes {
		if i == len(l.escapes)-1 && !l.exited {
			t.jump(e.to)
			return
		}
		c := t.ifFlag(e.flag)
		t.jump(e.to)
		t.b.Else(c)
	}
	if l.exited {
		t.jump(l.exit)
	}
}

// arrive moves the cursor to where the paths to a target continue together. It
// reports false if there are none.
func (t *translator) arrive(at *target) bool {
	var arriving []*ir.Block
	passing := t.open[at.mark:at.mark]
	t.spend(len(t.open) - at.mark)
	for _, e := range t.open[at.mark:] {
		if e.to == at {
			arriving = append(arriving, e.block)
		} else {
			passing = append(passing, e)
		}
	}
	t.open = t.open[:at.mark+len(passing)]
	root := at.start.List
	if len(arriving) == 0 || len(passing) == 0 {
		t.b.Cursor = root.Last.End()
		return len(arriving) > 0
	}

	crossed := map[*ir.List]bool{root: true}
	for _, e := range passing {
		for l := e.block.List; !crossed[l]; l = enclosing(l) {
			crossed[l] = true
		}
	}
	t.spend(len(crossed))
	list := t.commonList(arriving, root)
	if !crossed[list] && !t.transit[list] {
		for !crossed[enclosing(list)] && !t.transit[enclosing(list)] {
			list = enclosing(list)
		}
		t.b.Cursor = list.Last.End()
		return true
	}
	flag := t.newFlag(at.start)
	for _, b := range arriving {
		t.setFlag(flag, b, 1)
		for l := b.List; l != list; l = enclosing(l) {
			t.spend(1)
			t.transit[l] = true
		}
	}
	t.b.Cursor = list.Last.End()
	t.ifFlag(flag)
	return true
}

func enclosing(l *ir.List) *ir.List { return l.Owner.Before.List }

// commonList returns the innermost list that contains some blocks of root.
func (t *translator) commonList(blocks []*ir.Block, root *ir.List) *ir.List {
	// chain leads from the first block up to root, and joins says where on it
	// the way up from another list ends.
	chain := []*ir.List{blocks[0].List}
	joins := map[*ir.List]int{chain[0]: 0}
	for l := chain[0]; l != root; {
		l = enclosing(l)
		joins[l], chain = len(chain), append(chain, l)
	}
	outermost := 0
	for _, b := range blocks[1:] {
		for l := b.List; ; l = enclosing(l) {
			if at, seen := joins[l]; seen {
				outermost = max(outermost, at)
				break
			}
			joins[l] = 0
		}
	}
	t.spend(len(joins))
	return chain[outermost]
}
