package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/flow"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/memory"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/module"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// A frame is one inlined call.
type frame struct {
	caller   *frame
	function uint32
	entry    uint32 // the first block's label

	targets map[uint32]*flow.Target // the labels ahead that enclosing constructs name
	visited map[uint32]bool
	phis    map[uint32]memory.Local
	order   map[uint32]int // see postorder; made for the first switch

	exit *flow.Target
	// The result is passed in slot if several instructions return one.
	result value.Value
	slot   value.Place
}

// call inlines a function, and reports whether it can return.
func (t *translator) call(function uint32, args []value.Value) (value.Value, bool) {
	for f := t.frame; f != nil; f = f.caller {
		if f.function == function {
			panic(t.Invalid("recursion"))
		}
	}
	site, i := t.In, t.Module.Find(function, spv.OpFunction)
	resultType := t.Type(t.Module.Instructions[i].Type)
	for i++; t.Module.Instructions[i].Op == spv.OpFunctionParameter; i++ {
		t.In = &t.Module.Instructions[i]
		if len(args) == 0 {
			panic(t.Invalid("no argument"))
		}
		q := t.Qualifiers(t.In.Result)
		t.Define(t.Narrowed(args[0], q.Has(spv.DecorationRelaxedPrecision)), q)
		args = args[1:]
	}
	if t.Module.Instructions[i].Op != spv.OpLabel {
		panic(fault.Invalid.Errorf("function %%%d has no body", function))
	}
	f := &frame{
		caller: t.frame, function: function, entry: t.Module.Instructions[i].Result,
		targets: map[uint32]*flow.Target{}, visited: map[uint32]bool{},
	}
	if t.countResults(i) > 1 {
		f.slot = t.newTemporary(resultType)
	}
	t.frame, f.exit = f, t.paths.NewTarget()
	place, outer := t.Place, t.lines.Call()
	t.walk(f.entry)
	t.lines.Return(outer)
	t.frame, t.In, t.Place = f.caller, site, place
	if !t.paths.Arrive(f.exit) {
		return value.Value{}, false
	}
	if f.slot != nil {
		return t.Load(f.slot, resultType), true
	}
	return f.result, true
}

// countResults counts the OpReturnValues from an instruction to its function's end.
func (t *translator) countResults(first int) (n int) {
	for _, in := range t.Module.Instructions[first:] {
		t.Spend(1)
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
	args := make([]value.Value, len(t.In.From(1)))
	for i := range args {
		args[i] = t.Arg(i + 1)
	}
	result, returns := t.call(t.In.ID(0), args)
	if returns {
		q := t.Qualifiers(t.In.Result)
		t.Define(t.Narrowed(t.As(result, t.ResultType()), q.Has(spv.DecorationRelaxedPrecision)), q)
	}
	return returns
}

func (t *translator) returnValue() {
	if v := t.Arg(0); t.frame.slot != nil {
		t.Store(t.frame.slot, v.Type, v)
	} else {
		t.frame.result = v
	}
}

// phi returns the variable that carries a phi's operands to it.
func (t *translator) phi(in *module.Instruction) memory.Local {
	f := t.frame
	l, ok := f.phis[in.Result]
	if !ok {
		if f.phis == nil {
			f.phis = map[uint32]memory.Local{}
		}
		l = memory.NewLocal(t.Table, t.Type(in.Type))
		f.phis[in.Result] = l
	}
	return l
}

// feedPhis stores the operands that the phis of a block take along an edge.
func (t *translator) feedPhis(from, to uint32) {
	branch := t.In
	for i := t.Module.Find(to, spv.OpLabel) + 1; t.Module.Instructions[i].Op == spv.OpPhi; i++ {
		t.In = &t.Module.Instructions[i]
		k := 0
		for t.In.Word(k+1) != from {
			k += 2
		}
		t.Spend(1 + k/8)
		t.Store(t.phi(t.In), t.ResultType(), t.Arg(k))
	}
	t.In = branch
}

// kill ends the lanes that reach it.
func (t *translator) kill(op ir.Op) {
	t.RequireStage(ir.Fragment)
	t.Emit(op, ir.Void, ir.Attr{}, t.Const(ir.Bool, 1))
}

// newTemporary returns a variable that lives for one call.
func (t *translator) newTemporary(ty *value.Type) memory.Local {
	l := memory.NewLocal(t.Table, ty)
	if t.paths.InLoop() && ty.IsNumeric() {
		// Otherwise it would seem to carry a value round the caller's loop.
		t.StoreVar(l.Variable, t.Word(0), t.Undef(ty.SSA))
	}
	return l
}
