package interp

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// This file follows terms through variables and memory.

// An address is that of a scalar in any memory.
type address struct {
	memory *shadow
	offset uint64
}

// element returns the register that the first lane's access to a variable reaches,
// or nil.
func (w *wave) element(v *ir.Value, c int) *register {
	index := w.arg(v, 0).at(w.firstLane()).bits
	if index >= uint64(v.Var.Len) {
		return nil
	}
	return &w.variable(v.Var)[int(index)*int(v.Var.Type.Comps)+c]
}

// traceStore keeps the terms of what the first lane is about to store, if anything.
func (w *wave) traceStore(v *ir.Value) {
	switch {
	case v.Op == ir.OpStoreVar:
		for c := range int(v.Var.Type.Comps) {
			w.held[w.element(v, c)] = w.term(v.Data(), c)
		}
	case v.IsStore():
		l, t := locator{wave: w, v: v}, v.Data().Type
		at := l.locate(w.firstLane())
		for c := range int(t.Comps) {
			w.stored[address{at.memory, at.address + uint64(c*int(t.Bits/8))}] = w.term(v.Data(), c)
		}
	}
}

// loaded returns the term for a component of a load or an atomic: that of what was
// stored there, or else an input. What atomics have done to it is passed over.
func (w *wave) loaded(v *ir.Value, c int) *Term {
	l, size := locator{wave: w, v: v}, int(v.Type.Bits/8)
	at := l.locate(w.firstLane())
	offset := at.address + uint64(c*size)
	if t, stored := w.stored[address{at.memory, offset}]; stored {
		return t
	}
	switch v.Space() {
	case ir.SpaceShared, ir.SpaceScratch, ir.SpaceConstant:
		return nil
	case ir.SpacePush:
		l.key.Class = device.PushConstants
	case ir.SpaceGlobal:
		l.key.Class = device.GlobalMemory
	}
	return inputAt(device.Place{Key: l.key, Address: offset, Bytes: size})
}
