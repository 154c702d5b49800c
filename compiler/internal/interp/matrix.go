package interp

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A factor is one lane's row or column, widened to 32 bits.
type factor [ir.MatrixSize]cell

func (w *wave) matrixProduct(v *ir.Value) {
	w.Steps += 4 * ir.MatrixSize
	a, b, c := v.Matrices()
	mode, waveSize := ir.MatrixMode(v.Imm), w.program.shader.WaveSize
	rows, columns := w.factors(a, mode&ir.MatrixSignedA != 0), w.factors(b, mode&ir.MatrixSignedB != 0)
	unknown := w.taintOf(^uint64(0))
	if w.exec != ir.Ones(uint8(waveSize)) {
		unknown = Undefined
	}
	dot := w.floatDot(v.Type.Bits)
	if a[0].Type.Bits == 8 {
		dot = integerDot(mode&ir.MatrixSaturates != 0)
	}
	part := int(mode & ir.MatrixLater)
	for i := range 4 {
		addends, cells := w.register(c[part], i), w.cells(v, i)
		for lane := range device.Lanes(w.exec) {
			row := lane&^(ir.MatrixSize-1) + ir.SumRow(waveSize, lane, 4*part+i)
			cells[lane] = dot(&rows[row], &columns[lane], addends.at(lane)).tainted(unknown)
		}
	}
}

// matrixStep returns an operation that the wave's modes for floats do not reach.
func (w *wave) matrixStep(op ir.Op, dst, src uint8) operation {
	o := w.operation(op, dst, src)
	o.flushes, o.truncates, o.inexact = false, false, w.options.AnyDriver
	return o
}

func (w *wave) factors(vectors []*ir.Value, signed bool) *[device.MaxLanes]factor {
	widen := w.matrixStep(ir.OpF2F, 32, 16)
	if signed {
		widen = w.matrixStep(ir.OpI2I, 32, 8)
	} else if vectors[0].Type.Bits == 8 {
		widen = w.matrixStep(ir.OpU2U, 32, 8)
	}
	all := new([device.MaxLanes]factor)
	for lane := range device.Lanes(w.exec) {
		for k := range all[lane] {
			all[lane][k] = widen.apply(w.register(vectors[k/4], k%4).at(lane), cell{}, cell{})
		}
	}
	return all
}

func (w *wave) floatDot(size uint8) func(row, column *factor, sum cell) cell {
	widen, fma, narrow := w.matrixStep(ir.OpF2F, 32, 16), w.matrixStep(ir.OpFFma, 32, 32), w.matrixStep(ir.OpF2F, 16, 32)
	fma.relaxed = size == 16
	return func(row, column *factor, sum cell) cell {
		if size == 16 {
			sum = widen.apply(sum, cell{}, cell{})
		}
		for k := range row {
			sum = fma.apply(row[k], column[k], sum)
		}
		if size == 16 {
			sum = narrow.apply(sum, cell{}, cell{})
		}
		return sum
	}
}

func integerDot(saturates bool) func(row, column *factor, sum cell) cell {
	return func(row, column *factor, addend cell) cell {
		sum, unknown := ir.Signed(32, addend.bits), addend.asBits(32)
		for k := range row {
			sum += ir.Signed(32, row[k].bits) * ir.Signed(32, column[k].bits)
			unknown = max(unknown, row[k].tolerance, column[k].tolerance)
		}
		if saturates {
			sum = min(max(sum, math.MinInt32), math.MaxInt32)
		}
		return cell{uint64(uint32(sum)), unknown}
	}
}
