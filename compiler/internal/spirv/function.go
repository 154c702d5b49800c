package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A frame is one inlined call.
type frame struct {
	caller   *frame
	function uint32
	entry    uint32 // the first block's label

	targets map[uint32]*target // the labels ahead that enclosing constructs name
	visited map[uint32]bool
	phis    map[uint32]local
	order   map[uint32]int // see postorder; made for the first switch

	exit *target
	// The result is passed in slot if several instructions return one.
	result value
	slot   place
}

// call inlines a function, and reports whether it can return.
func (t *translator) call(function uint32, args []value) (value, bool) {
	for f := t.frame; f != nil; f = f.caller {
		if f.function == function {
			panic(t.invalid("recursion"))
		}
	}
	site, i := t.in, t.module.find(function, spv.OpFunction)
	resultType := t.typ(t.module.instructions[i].Type)
	for i++; t.module.instructions[i].Op == spv.OpFunctionParameter; i++ {
		t.in = &t.module.instructions[i]
		if len(args) == 0 {
			panic(t.invalid("no argument"))
		}
		t.define(args[0], t.qualifiers(t.in.Result))
		args = args[1:]
	}
	if t.module.instructions[i].Op != spv.OpLabel {
		panic(fault.Invalid.Errorf("function %%%d has no body", function))
	}
	f := &frame{
		caller: t.frame, function: function, entry: t.module.instructions[i].Result,
		targets: map[uint32]*target{}, visited: map[uint32]bool{},
	}
	if t.countResults(i) > 1 {
		f.slot = t.newTemporary(resultType)
	}
	t.frame, f.exit = f, t.paths.newTarget()
	t.walk(f.entry)
	t.frame, t.in = f.caller, site
	if !t.paths.arrive(f.exit) {
		return value{}, false
	}
	if f.slot != nil {
		return t.load(f.slot, resultType), true
	}
	return f.result, true
}

// countResults counts the OpReturnValues from an instruction to its function's end.
func (t *translator) countResults(first int) (n int) {
	for _, in := range t.module.instructions[first:] {
		t.spend(1)
		switch in.Op {
		case spv.OpReturnValue:
			n++
		case spv.OpFunctionEnd:
			return n
		}
	}
	panic(fault.Invalid.Errorf("the last function has no end"))
}

// callInstruction translates an OpFunctionCall, and reports whether it can return.
func (t *translator) callInstruction() bool {
	args := make([]value, len(t.in.From(1)))
	for i := range args {
		args[i] = t.arg(i + 1)
	}
	result, returns := t.call(t.in.id(0), args)
	if returns {
		t.define(result, t.qualifiers(t.in.Result))
	}
	return returns
}

func (t *translator) returnValue() {
	if v := t.arg(0); t.frame.slot != nil {
		t.store(t.frame.slot, v.typ, v)
	} else {
		t.frame.result = v
	}
}

// phi returns the variable that carries a phi's operands to it.
func (t *translator) phi(in *instruction) local {
	f := t.frame
	l, ok := f.phis[in.Result]
	if !ok {
		if f.phis == nil {
			f.phis = map[uint32]local{}
		}
		l = t.newLocal(t.typ(in.Type))
		f.phis[in.Result] = l
	}
	return l
}

// feedPhis stores the operands that the phis of a block take along an edge.
func (t *translator) feedPhis(from, to uint32) {
	branch := t.in
	for i := t.module.find(to, spv.OpLabel) + 1; t.module.instructions[i].Op == spv.OpPhi; i++ {
		t.in = &t.module.instructions[i]
		k := 0
		for t.in.word(k+1) != from {
			k += 2
		}
		t.spend(1 + k/8)
		t.store(t.phi(t.in), t.resultType(), t.arg(k))
	}
	t.in = branch
}

// kill ends the lanes that reach it.
func (t *translator) kill(op ir.Op) {
	t.requireStage(ir.Fragment)
	t.Emit(op, ir.Void, ir.Attr{}, t.constant(ir.Bool, 1))
}

// newTemporary returns a variable that lives for one call.
func (t *translator) newTemporary(ty *typ) local {
	l := t.newLocal(ty)
	if t.paths.inLoop() && ty.isNumeric() {
		// Otherwise it would seem to carry a value round the caller's loop.
		t.StoreVar(l.variable, t.uint32(0), t.undef(ty.ssa))
	}
	return l
}
