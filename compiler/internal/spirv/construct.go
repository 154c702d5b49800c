package spirv

import (
	"cmp"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/module"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// The functions in this file follow a function's structured control flow. Those
// that return a label return the block to go on with at the cursor, or zero
// when every path has jumped.

// walk translates from a block until every path has jumped.
func (t *translator) walk(label uint32) {
	t.Descend()
	for label != 0 {
		body := t.blockAt(label)
		if t.frame.visited[label] {
			panic(body[0].Invalid("control flow is not structured"))
		}
		t.frame.visited[label] = true
		if body[len(body)-2].Op == spv.OpLoopMerge {
			label = t.loopConstruct(body)
		} else {
			label = t.block(body)
		}
	}
	t.Ascend()
}

// blockAt returns a block's instructions, from its label to its terminator.
func (t *translator) blockAt(label uint32) []module.Instruction {
	rest := t.Module.Instructions[t.Module.Find(label, spv.OpLabel):]
	for n := 1; ; n++ {
		switch rest[n].Op {
		case spv.OpBranch, spv.OpBranchConditional, spv.OpSwitch, spv.OpReturn, spv.OpReturnValue,
			spv.OpKill, spv.OpTerminateInvocation, spv.OpUnreachable, spv.OpEmitMeshTasksEXT:
			t.Spend(n)
			return rest[:n+1]
		case spv.OpAbortKHR:
			panic(rest[n].Unsupported())
		case spv.OpLabel, spv.OpFunctionEnd, spv.OpNop:
			panic(rest[0].Invalid("the block has no terminator"))
		}
	}
}

func (t *translator) block(body []module.Instruction) uint32 {
	label, last := body[0].Result, len(body)-1
	first := t.Module.Index(label)
	var merge, control uint32
	for i := 1; i < last; i++ {
		t.In = &body[i]
		t.lines.Begin(first + i)
		switch t.In.Op {
		case spv.OpLoopMerge:
		case spv.OpSelectionMerge:
			merge, control = t.In.ID(0), t.In.Word(1)
		case spv.OpFunctionCall:
			if !t.callInstruction() {
				return 0
			}
		default:
			t.instruction()
			t.lines.End()
		}
	}
	t.In = &body[last]
	t.lines.Begin(first + last)
	switch t.In.Op {
	case spv.OpBranch:
		return t.edge(label, t.In.ID(0))
	case spv.OpBranchConditional:
		return t.selection(label, merge, spv.SelectionControl(control))
	case spv.OpSwitch:
		return t.switchConstruct(label, merge)
	case spv.OpReturnValue:
		t.returnValue()
		t.paths.Jump(t.frame.exit)
	case spv.OpEmitMeshTasksEXT:
		if t.frame.caller != nil {
			panic(fault.Unsupported.Errorf("%s outside the entry point's own function", t.In.Op))
		}
		t.rings.StoreCounts(ir.Task, 3)
		fallthrough
	case spv.OpReturn:
		if t.frame.caller == nil {
			t.lines.Returning()
		}
		t.paths.Jump(t.frame.exit)
	case spv.OpKill, spv.OpTerminateInvocation:
		t.kill(ir.OpDiscardIf)
	}
	return 0
}

// edge follows a branch.
func (t *translator) edge(from, to uint32) uint32 {
	t.feedPhis(from, to)
	if target := t.frame.targets[to]; target != nil {
		t.paths.Jump(target)
		return 0
	}
	return to
}

// expect makes branches to a label jump, until reach is called with the result.
// That is zero if an enclosing construct expects the label already.
func (t *translator) expect(label uint32) uint32 {
	if label == 0 || t.frame.targets[label] != nil {
		return 0
	}
	t.frame.targets[label] = t.paths.NewTarget()
	return label
}

func (t *translator) reach(label uint32) uint32 {
	target := t.frame.targets[label]
	delete(t.frame.targets, label)
	if target == nil || !t.paths.Arrive(target) {
		return 0
	}
	return label
}

func (t *translator) selection(from, merge uint32, control spv.SelectionControl) uint32 {
	cond, then, otherwise := t.Condition(0), t.In.ID(1), t.In.ID(2)
	if cond.Is(0) {
		then = otherwise
	} else if cond.Is(1) {
		otherwise = then
	}
	// A conditional break or continue has no merge block: the other side is it.
	if merge == 0 && t.frame.targets[then] != nil {
		merge = otherwise
	} else if merge == 0 && t.frame.targets[otherwise] != nil {
		merge = then
	}
	merge = t.expect(merge)
	if then == otherwise {
		t.walk(t.edge(from, then))
		return t.reach(merge)
	}
	c := t.If(cond)
	c.DontFlatten = control&spv.SelectionControlDontFlatten != 0
	t.walk(t.edge(from, then))
	t.Else(c)
	t.Place = c.Place
	t.walk(t.edge(from, otherwise))
	t.Place = c.Place
	return t.reach(merge)
}

func (t *translator) loopConstruct(header []module.Instruction) uint32 {
	in := &header[len(header)-2]
	merge, control := t.expect(in.ID(0)), spv.LoopControl(in.Word(2))
	t.lines.Begin(t.Module.Index(header[0].Result) + len(header) - 2)
	c := t.paths.EnterLoop(t.frame.targets[in.ID(0)])
	c.Unroll, c.DontUnroll = control&spv.LoopControlUnroll != 0, control&spv.LoopControlDontUnroll != 0
	backEdge, continuing := t.expect(header[0].Result), t.expect(in.ID(1))
	t.walk(t.block(header))
	t.Place = c.Place
	t.walk(t.reach(continuing))
	t.Place = c.Place
	t.reach(backEdge)
	t.paths.LeaveLoop()
	return t.reach(merge)
}

// A switchCase is a block that a switch selects, with the values that do.
type switchCase struct {
	label  uint32
	values []uint64
}

// switchCases returns the cases of an OpSwitch other than the default.
func (t *translator) switchCases(in *module.Instruction) (cases []switchCase) {
	wide := t.Type(t.Module.Definition(in.ID(0)).Type).SSA.Bits == 64
	position := map[uint32]int{}
	t.Spend(len(in.Operands))
	for i := 2; i < len(in.Operands); i += 2 {
		x := uint64(in.Word(i))
		if wide {
			i++
			x |= uint64(in.Word(i)) << 32
		}
		label := in.ID(i + 1)
		if label == in.ID(1) {
			continue
		}
		if _, ok := position[label]; !ok {
			position[label], cases = len(cases), append(cases, switchCase{label: label})
		}
		c := &cases[position[label]]
		c.values = append(c.values, x)
	}
	return cases
}

// switchConstruct emits a ladder of ifs that jump to the cases, and then each
// case where its paths arrive.
func (t *translator) switchConstruct(from, merge uint32) uint32 {
	selector, otherwise, cases := t.Scalar(0), t.In.ID(1), t.switchCases(t.In)
	merge = t.expect(merge)
	labels := []uint32{t.expect(otherwise)}
	for _, c := range cases {
		labels = append(labels, t.expect(c.label))
	}
	for _, c := range cases {
		cond := t.WithInt(ir.OpIEq, selector, int64(c.values[0]))
		for _, x := range c.values[1:] {
			cond = t.ALU(ir.OpIOr, cond, t.WithInt(ir.OpIEq, selector, int64(x)))
		}
		rung := t.If(cond)
		t.edge(from, c.label)
		t.Else(rung)
	}
	t.edge(from, otherwise)

	// A case must come before the one that it falls into.
	order := t.postorder()
	slices.SortStableFunc(labels, func(a, b uint32) int { return cmp.Compare(order[b], order[a]) })
	place := t.Place
	for _, label := range labels {
		t.walk(t.reach(label))
		t.Place = place
	}
	return t.reach(merge)
}

// postorder numbers the function's blocks so that forward edges lead to lower numbers.
func (t *translator) postorder() map[uint32]int {
	f := t.frame
	if f.order != nil {
		return f.order
	}
	f.order = map[uint32]int{}
	type visit struct {
		label    uint32
		finished bool
	}
	for stack, next := []visit{{label: f.entry}}, 1; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if _, seen := f.order[v.label]; v.finished {
			f.order[v.label] = next
			next++
		} else if !seen {
			f.order[v.label], stack = 0, append(stack, visit{v.label, true})
			for _, label := range t.successors(v.label) {
				stack = append(stack, visit{label: label})
			}
		}
	}
	return f.order
}

func (t *translator) successors(label uint32) (labels []uint32) {
	body := t.blockAt(label)
	switch in := &body[len(body)-1]; in.Op {
	case spv.OpBranch:
		return []uint32{in.ID(0)}
	case spv.OpBranchConditional:
		return []uint32{in.ID(1), in.ID(2)}
	case spv.OpSwitch:
		for _, c := range t.switchCases(in) {
			labels = append(labels, c.label)
		}
		return append(labels, in.ID(1))
	}
	return nil
}
