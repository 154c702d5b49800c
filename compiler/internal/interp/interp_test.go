package interp_test

import (
	"errors"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A builder writes a fragment shader for two whole quads.
type builder struct {
	*ir.Builder
	lane *ir.Value
}

func (b builder) with(op ir.Op, a *ir.Value, x uint32) *ir.Value { return b.ALU(op, a, b.Word(x)) }
func (b builder) float(x float64) *ir.Value                      { return b.Float(ir.Word, x) }
func (b builder) unary(op ir.Op, a *ir.Value) *ir.Value          { return b.Emit(op, a.Type, ir.Attr{}, a) }
func (b builder) kill(op ir.Op, cond *ir.Value)                  { b.Emit(op, ir.Void, ir.Attr{}, cond) }
func (b builder) asFloat(a *ir.Value) *ir.Value                  { return b.Convert(ir.OpU2F, 32, a) }
func (b builder) asWord(a *ir.Value) *ir.Value                   { return b.Convert(ir.OpF2U, 32, a) }

func (b builder) active() *ir.Value {
	return b.Extract(b.Emit(ir.OpBallot, ir.Word.Vector(2), ir.Attr{}, b.Bool(true)), 0)
}

// when returns 1 in lanes that pass an if, and 0 in the others.
func (b builder) when(cond *ir.Value) *ir.Value {
	v := b.Shader.NewVariable(ir.Word, 1)
	b.StoreVar(v, b.Word(0), b.Word(0))
	c := b.If(cond)
	b.StoreVar(v, b.Word(0), b.Word(1))
	b.Leave(c)
	return b.LoadVar(v, b.Word(0))
}

func run(t *testing.T, body func(builder) *ir.Value) (*interp.Run, error) {
	t.Helper()
	s := ir.NewShader(ir.Interface{Stage: ir.Fragment, WaveSize: 64, SharedBytes: 64})
	b := builder{Builder: s.At(s.Entry().End())}
	b.lane = b.Sysval(ir.LaneID)
	result := body(b)
	b.Emit(ir.OpStoreOutput, ir.Void, ir.Attr{}, result)
	s.UpdateCFG()
	if err := s.Validate(); err != nil {
		t.Fatal(err)
	}
	world := device.New(&s.Interface, 0)
	world.Workgroups[0][0].Active, world.Workgroups[0][0].Live = 0xff, 0xff
	return interp.Prepare(s).Run(world, interp.Options{StepLimit: 1000, Bound: true})
}

// What a lane may have in place of a number.
const (
	gone = -1 - iota
	undefined
	unspecified
)

var cases = map[string]struct {
	body func(builder) *ir.Value
	want [8]int
}{
	"a discarded lane leaves its subgroup": {
		func(b builder) *ir.Value { b.kill(ir.OpDiscardIf, b.with(ir.OpIEq, b.lane, 0)); return b.active() },
		[8]int{gone, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe},
	},
	"a demoted lane stays until its quad is empty": {
		func(b builder) *ir.Value { b.kill(ir.OpDemoteIf, b.with(ir.OpULt, b.lane, 6)); return b.active() },
		[8]int{gone, gone, gone, gone, gone, gone, 0xf0, 0xf0},
	},
	"a derivative needs the lanes that it reads": {
		func(b builder) *ir.Value {
			b.kill(ir.OpDiscardIf, b.with(ir.OpIEq, b.lane, 2))
			b.kill(ir.OpDemoteIf, b.with(ir.OpIEq, b.lane, 6))
			return b.asWord(b.unary(ir.OpDdyFine, b.asFloat(b.ALU(ir.OpIMul, b.lane, b.lane))))
		},
		[8]int{undefined, 8, gone, 8, 20, 24, gone, 24},
	},
	"each lane keeps the iteration in which it left": {
		func(b builder) *ir.Value {
			count := b.Shader.NewVariable(ir.Word, 1)
			b.StoreVar(count, b.Word(0), b.Word(0))
			loop := b.Loop()
			next := b.with(ir.OpIAdd, b.LoadVar(count, b.Word(0)), 2)
			b.StoreVar(count, b.Word(0), next)
			b.If(b.ALU(ir.OpUGe, next, b.lane))
			b.Break()
			b.Leave(loop)
			return next
		},
		[8]int{2, 2, 2, 4, 4, 6, 6, 8},
	},
	"division by zero": {
		func(b builder) *ir.Value { return b.ALU(ir.OpUDiv, b.Word(6), b.lane) },
		[8]int{undefined, 6, 3, 2, 1, 1, 1, 0},
	},
	"an unwritten or missing element": {
		func(b builder) *ir.Value {
			v := b.Shader.NewVariable(ir.Word, 3)
			b.StoreVar(v, b.Word(1), b.Word(9))
			return b.LoadVar(v, b.with(ir.OpIAnd, b.lane, 3))
		},
		[8]int{undefined, 9, undefined, undefined, undefined, 9, undefined, undefined},
	},
	"an undefined branch clobbers what it may store": {
		func(b builder) *ir.Value { return b.when(b.with(ir.OpULt, b.ALU(ir.OpUDiv, b.Word(6), b.lane), 3)) },
		[8]int{undefined, 0, 0, 1, 1, 1, 1, 1},
	},
	"another lane's store needs a barrier": {
		func(b builder) *ir.Value {
			b.Emit(ir.OpStoreShared, ir.Void, ir.Attr{}, b.with(ir.OpIMul, b.lane, 4), b.lane)
			early := b.Emit(ir.OpLoadShared, ir.Word, ir.Attr{Base: 4}, b.Word(0))
			b.Emit(ir.OpBarrier, ir.Void, ir.Attr{Imm: uint64(ir.BarrierShared)})
			late := b.Emit(ir.OpLoadShared, ir.Word, ir.Attr{Base: 4}, b.with(ir.OpIMul, b.lane, 4))
			return b.ALU(ir.OpSelect, b.with(ir.OpULt, b.lane, 2), early, late)
		},
		[8]int{undefined, 1, 3, 4, 5, 6, 7, undefined},
	},
	"a tie is left to rounding": {
		func(b builder) *ir.Value {
			thirds := b.ALU(ir.OpFMul, b.ALU(ir.OpFMul, b.asFloat(b.lane), b.float(1.0/3)), b.float(3))
			return b.when(b.ALU(ir.OpFLt, thirds, b.float(5)))
		},
		[8]int{1, 1, 1, 1, 1, unspecified, 0, 0},
	},
	"a tie of short numbers is not": {
		func(b builder) *ir.Value {
			halves := b.ALU(ir.OpFAdd, b.ALU(ir.OpFMul, b.asFloat(b.lane), b.float(0.5)), b.float(1))
			return b.asWord(halves)
		},
		[8]int{1, 1, 2, 2, 3, 3, 4, 4},
	},
	"unless only rounding made one short": {
		func(b builder) *ir.Value {
			tenths := b.ALU(ir.OpFMul, b.asFloat(b.lane), b.float(0.1))
			return b.asWord(b.ALU(ir.OpFAdd, tenths, b.float(0.5)))
		},
		[8]int{0, 0, 0, 0, 0, unspecified, 1, 1},
	},
	"an inexact infinity is unspecified": {
		func(b builder) *ir.Value { return b.asWord(b.ALU(ir.OpFRcp, b.asFloat(b.lane))) },
		[8]int{unspecified, 1, 0, 0, 0, 0, 0, 0},
	},
}

func TestSemantics(t *testing.T) {
	for name, c := range cases {
		r, err := run(t, c.body)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var got [8]int
		for lane := range got {
			switch tolerance := r.Uncertain[0].Outputs[0][lane]; {
			case r.Waves[0].Live>>lane&1 == 0:
				got[lane] = gone
			case tolerance == interp.Undefined:
				got[lane] = undefined
			case tolerance != 0:
				got[lane] = unspecified
			default:
				got[lane] = int(r.Waves[0].Outputs[0][lane])
			}
		}
		if got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestBoundCoversReassociation(t *testing.T) {
	r, err := run(t, func(b builder) *ir.Value {
		return b.ALU(ir.OpFAdd, b.ALU(ir.OpFAdd, b.asFloat(b.lane), b.float(-1)), b.float(1e-4))
	})
	if err != nil {
		t.Fatal(err)
	}
	want, tolerance := uint64(r.Waves[0].Outputs[0][1]), r.Uncertain[0].Outputs[0][1]
	gathered := float32(-1) + float32(1e-4)
	if !tolerance.Allows(32, want, ir.FloatBits(32, float64(1+gathered))) || tolerance.Allows(32, want, 0) {
		t.Errorf("(1 - 1) + 1e-4 has a tolerance of %g", tolerance)
	}
}

func TestStepLimit(t *testing.T) {
	_, err := run(t, func(b builder) *ir.Value {
		loop := b.Loop()
		b.If(b.with(ir.OpIEq, b.lane, 0))
		b.Break()
		b.Leave(loop)
		return b.lane
	})
	if !errors.Is(err, device.ErrStepLimit) {
		t.Errorf("an endless loop gave %v", err)
	}
}

func TestLongCountStopsEarly(t *testing.T) {
	countTo := func(bound uint32) (*interp.Run, error) {
		return run(t, func(b builder) *ir.Value {
			count := b.Shader.NewVariable(ir.Word, 1)
			b.StoreVar(count, b.Word(0), b.Word(0))
			loop := b.Loop()
			next := b.with(ir.OpIAdd, b.LoadVar(count, b.Word(0)), 1)
			b.StoreVar(count, b.Word(0), next)
			b.If(b.with(ir.OpUGe, next, bound))
			b.Break()
			b.Leave(loop)
			return next
		})
	}
	if r, err := countTo(1 << 30); !errors.Is(err, device.ErrStepLimit) || r.Steps > 300 {
		t.Errorf("a count to 2^30 gave %v after %d steps", err, r.Steps)
	}
	if _, err := countTo(80); err != nil {
		t.Errorf("a count that just fits gave %v", err)
	}
}
