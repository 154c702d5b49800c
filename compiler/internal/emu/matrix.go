package emu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// multiplyMatrices executes WMMA. A lane takes the rows of the first factor from among the
// 16 lanes that it is one of.
func (w *wave) multiplyMatrices(in *instruction) {
	isInteger := in.op == isa.VWmmaI3216x16x16Iu8
	unused(in.abs | in.opSel | in.signs>>2 | int(truth(!isInteger && (in.signs != 0 || in.clamp))))
	active, waveSize := w.exec(), w.binary.WaveSize
	rows, columns := w.factors(in, 0, isInteger), w.factors(in, 1, isInteger)
	sums := make([]column, isa.Sums.Dwords(waveSize))
	for i := range sums {
		addends := w.addends(in, i)
		for lane := range device.Lanes(active) {
			row := &rows[lane/16*16+i*waveSize/16+lane/16]
			sums[i][lane] = productElement(in, row, &columns[lane], addends[lane])
		}
	}
	for i := range sums {
		target := w.target(in.dst+i, active)
		for lane := range device.Lanes(active) {
			if in.op == isa.VWmmaF1616x16x16F16 {
				sums[i][lane] |= uint64(target[lane] &^ 0xffff)
			}
			target[lane] = uint32(sums[i][lane])
		}
	}
}

// addends returns one register of the third operand, which may be a constant.
func (w *wave) addends(in *instruction, i int) (x column) {
	if in.src[2] >= v0 {
		return w.wide(in.src[2]+i, 1)
	}
	t := isa.F32
	if in.op == isa.VWmmaF1616x16x16F16 {
		t = isa.F16
	}
	constant := w.uniformSource(in, in.src[2], t, allLanes)
	for lane := range x {
		x[lane] = constant
	}
	return x
}

// factors returns each lane's elements of an operand, as integers or as floats of 32 bits.
func (w *wave) factors(in *instruction, operand int, isInteger bool) *[device.MaxLanes][16]uint64 {
	size, widen := 16, ir.OpF2F
	if isInteger {
		size, widen = 8, [...]ir.Op{ir.OpU2U, ir.OpI2I}[in.signs>>operand&1]
	}
	elements := new([device.MaxLanes][16]uint64)
	for k := range 16 {
		for lane, word := range w.source(in.src[operand]+k*size/32, w.exec()) {
			elements[lane][k] = widen.Eval(32, uint8(size), uint64(word)>>(k*size%32)&ir.Ones(uint8(size)), 0, 0)
		}
	}
	return elements
}

func productElement(in *instruction, row, column *[16]uint64, sum uint64) uint64 {
	switch in.op {
	case isa.VWmmaF3216x16x16F16:
		return fusedSum(row, column, sum)
	case isa.VWmmaF1616x16x16F16:
		return ir.OpF2F.Eval(16, 32, fusedSum(row, column, ir.OpF2F.Eval(32, 16, sum&0xffff, 0, 0)), 0, 0)
	}
	total := int64(int32(sum))
	for k, x := range row {
		total += int64(int32(x)) * int64(int32(column[k]))
	}
	if in.clamp {
		return number{'i', 32}.saturate(total)
	}
	return uint64(total)
}

func fusedSum(row, column *[16]uint64, sum uint64) uint64 {
	for k, x := range row {
		sum = ir.OpFFma.Eval(32, 32, x, column[k], sum)
	}
	return sum
}
