package interp

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// variable returns a register for each component of each element.
func (w *wave) variable(v *ir.Variable) []register {
	if w.variables[v.ID] == nil {
		w.variables[v.ID] = make([]register, int(v.Len)*int(v.Type.Comps))
		for i := range w.variables[v.ID] {
			w.variables[v.ID][i].all = undefined(v.Type.Bits)
		}
	}
	return w.variables[v.ID]
}

// indexTolerance returns zero for a valid index below n, and otherwise why it is not.
func indexTolerance(index cell, n uint32) Tolerance {
	if s := index.asBits(32); s != 0 || index.bits < uint64(n) {
		return s
	}
	return Undefined
}

func (w *wave) loadVariable(v *ir.Value) {
	elements, index, comps := w.variable(v.Var), w.arg(v, 0), int(v.Type.Comps)
	for c := range comps {
		if !index.varying && indexTolerance(index.all, v.Var.Len) == 0 {
			var keep uint64
			if w.program.outlives[v.ID] {
				keep = w.running
			}
			w.register(v, c).assign(&elements[int(index.all.bits)*comps+c], w.exec, keep)
			continue
		}
		cells := w.cells(v, c)
		for lane := range device.Lanes(w.exec) {
			i, x := index.at(lane), undefined(v.Type.Bits)
			if i.bits < uint64(v.Var.Len) {
				x = elements[int(i.bits)*comps+c].at(lane)
			}
			if s := indexTolerance(i, v.Var.Len); s != 0 {
				x.tolerance = s
			}
			cells[lane] = x
		}
	}
}

func (w *wave) storeVariable(v *ir.Value) {
	elements, index, comps := w.variable(v.Var), w.arg(v, 0), int(v.Var.Type.Comps)
	if !index.varying && indexTolerance(index.all, v.Var.Len) == 0 {
		for c := range comps {
			elements[int(index.all.bits)*comps+c].assign(w.register(v.Data(), c), w.exec, w.running)
		}
		return
	}
	var u taintedLanes
	for lane := range device.Lanes(w.exec) {
		i := index.at(lane)
		if s := indexTolerance(i, v.Var.Len); s != 0 {
			u = u.with(taintedLanes{1 << lane, s})
		}
		for c := 0; c < comps && i.bits < uint64(v.Var.Len); c++ {
			elements[int(i.bits)*comps+c].spread()[lane] = w.register(v.Data(), c).at(lane)
		}
	}
	if u.lanes == 0 {
		return
	}
	// In scratch memory, a store past one variable lands in another.
	w.losePath(u.tolerance)
	for _, variable := range w.program.shader.Variables {
		for i := 0; variable.Len > 1 && i < len(w.variables[variable.ID]); i++ {
			w.variables[variable.ID][i].taint(u.lanes, u.tolerance)
		}
	}
	for i := range elements {
		elements[i].taint(u.lanes, u.tolerance)
	}
}
