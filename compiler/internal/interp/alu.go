package interp

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// An operation is an ALU operation at fixed sizes.
type operation struct {
	op       ir.Op
	info     *ir.Info
	dst, src uint8
	// bounded says that float results get error bounds, and inexact that the
	// operation has an error of its own.
	bounded, inexact bool
	// partial says that some operands that are certain give an undefined result.
	partial bool
	// reflexive says that the first two operands are one value.
	reflexive bool
	// anyDriver is the run's option, and relaxed the value's flag.
	anyDriver, relaxed bool
	modes              *ir.Interface
	// in and out flush the operands and the result, and flushes says that either does.
	in, out flusher
	flushes bool
	// truncates says that the result is rounded toward zero.
	truncates bool
}

// exactOperation returns an operation whose result has the size of its operands.
func (w *wave) exactOperation(op ir.Op, size uint8) operation { return w.operation(op, size, size) }

func (w *wave) operation(op ir.Op, dst, src uint8) operation {
	info := op.Info()
	o := operation{
		op: op, info: info, dst: dst, src: src, bounded: w.options.Bound && info.Args[0].Kind == ir.Float,
		anyDriver: w.options.AnyDriver, modes: &w.program.shader.Interface,
	}
	o.in, o.out = o.flusherFor(info.Args[0].Kind, src), o.flusherFor(info.Result.Kind, dst)
	o.truncates = o.modes.Truncates(op, dst)
	o.flushes = o.in.size != 0 || o.out.size != 0
	return o
}

func (w *wave) alu(v *ir.Value) {
	if w.loop != nil && v == w.loop.test {
		w.forecast(v)
	}
	o := w.operation(v.Op, v.Type.Bits, v.Args[v.Op.SizedArg()].Type.Bits)
	o.inexact, o.partial = !v.Exact, v.Op >= ir.OpUDiv && v.Op <= ir.OpIRem || v.Op == ir.OpSubscript
	o.reflexive = len(v.Args) > 1 && v.Args[0] == v.Args[1]
	o.relaxed = v.Relaxed
	var absent register
	for c := range int(v.Type.Comps) {
		args := [3]*register{&absent, &absent, &absent}
		for i, a := range v.Args {
			args[i] = w.register(a, c)
		}
		x, y, z := args[0], args[1], args[2]
		if !x.varying && !y.varying && !z.varying {
			w.setAll(v, c, o.apply(x.all, y.all, z.all))
			continue
		}
		cells := w.cells(v, c)
		for lane := range device.Lanes(w.exec) {
			cells[lane] = o.apply(x.at(lane), y.at(lane), z.at(lane))
		}
	}
}

func (o *operation) eval(x, y, z uint64) uint64 {
	if o.truncates {
		return o.op.EvalTowardZero(o.dst, o.src, x, y, z)
	}
	return o.info.Eval(o.dst, o.src, x, y, z) & ir.Ones(o.dst)
}

func (o *operation) apply(x, y, z cell) cell {
	bits := o.eval(x.bits, y.bits, z.bits)
	var result cell
	switch {
	case o.flushes && o.meetsDenormal(x.bits, y.bits, z.bits, bits):
		result = o.applyFlushing(x, y, z, bits)
	case o.partial && !o.anyDriver && (y.bits == 0 || o.op == ir.OpSubscript && x.bits >= y.bits):
		return undefined(o.dst)
	case !o.bounded && !o.anyDriver && x.tolerance == 0 && y.tolerance == 0 && z.tolerance == 0:
		return cell{bits: bits}
	default:
		result = cell{bits, o.tolerance(x, y, z, bits)}
	}
	if o.out.size == 16 { // any error is more than the denormals of the other sizes
		result.tolerance = flushableHalf(result)
	}
	return result
}

// tolerance returns that of a result, where no denormal is flushed.
func (o *operation) tolerance(x, y, z cell, result uint64) Tolerance {
	switch {
	case o.anyDriver:
		return o.driverTolerance(x, y, z, result)
	case o.bounded:
		return o.bound(x, y, z, result)
	}
	return o.propagate(x, y, z)
}

// propagate returns the tolerance of a result that is not bounded as a float.
func (o *operation) propagate(x, y, z cell) Tolerance {
	decides := func(bits uint64) bool { return x == cell{bits: bits} || y == cell{bits: bits} }
	switch {
	case o.op == ir.OpSelect && x.tolerance != 0:
		return max(x.tolerance, y.tolerance, z.tolerance)
	case o.op == ir.OpSelect && x.bits != 0:
		return y.tolerance
	case o.op == ir.OpSelect:
		return z.tolerance
	case o.op == ir.OpIAnd && decides(0), o.op == ir.OpIOr && decides(ir.Ones(o.dst)):
		return 0
	}
	var s Tolerance
	for i, operand := range o.info.Args {
		size := operand.Bits
		if size == 0 {
			size = o.src
		}
		s = max(s, [...]cell{x, y, z}[i].asBits(size))
	}
	return s
}
