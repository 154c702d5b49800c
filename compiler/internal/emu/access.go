package emu

import (
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// atomics gives the operation of each atomic opcode, from its mnemonic.
var atomics = func() map[*isa.Op]ir.Atomic {
	names := map[string]ir.Atomic{
		"add": ir.AtomicAdd, "and": ir.AtomicAnd, "or": ir.AtomicOr, "xor": ir.AtomicXor,
		"smin": ir.AtomicIMin, "mini": ir.AtomicIMin, "umin": ir.AtomicUMin, "minu": ir.AtomicUMin,
		"smax": ir.AtomicIMax, "maxi": ir.AtomicIMax, "umax": ir.AtomicUMax, "maxu": ir.AtomicUMax,
		"swap": ir.AtomicSwap, "wrxchg": ir.AtomicSwap, "cmpswap": ir.AtomicCompareSwap, "cmpst": ir.AtomicCompareSwap,
	}
	table := map[*isa.Op]ir.Atomic{}
	for _, op := range isa.All {
		if parts := strings.Split(op.Name, "_"); op.Has(isa.Loads) && op.Has(isa.Stores) {
			name := parts[2]
			if op.Format == isa.DS {
				name = parts[1]
				if name == "min" || name == "max" {
					name += parts[len(parts)-1][:1]
				}
			}
			table[op] = names[name]
		}
	}
	return table
}()

// An access is a load, store or atomic whose addresses are known.
type access struct {
	window
	addresses column
	wrap      uint64 // a mask for the addresses of later words
	unit      unit
	// An atomic's operands are in data and expected, and it may return a result.
	data, expected int
	returns        bool
}

func (w *wave) perform(in *instruction, a *access) {
	op, active := in.op, w.exec()
	size, n := min(op.Bytes, 4), (op.Bytes+3)/4
	switch atomic, isAtomic := atomics[op]; {
	case isAtomic:
		w.performAtomic(in, a, atomic)
	case op.Has(isa.Loads):
		for i := range n {
			target := w.target(in.dst+i, active)
			for lane := range device.Lanes(active) {
				target[lane] = uint32(a.load((a.addresses[lane]+4*uint64(i))&a.wrap, size))
			}
		}
		w.issue(a.unit, in.dst, n)
	default:
		var data [4]*lanes
		for i := range n {
			// A spill may hold a value that is undefined.
			if op.Format == isa.Scratch {
				data[i] = w.source(a.data+i, 0)
			} else {
				data[i] = w.source(a.data+i, active)
			}
		}
		for lane := range device.Lanes(active) {
			for i := range n {
				a.store((a.addresses[lane]+4*uint64(i))&a.wrap, size, uint64(data[i][lane]))
			}
		}
	}
}

// wide returns n VGPRs as one value in each lane.
func (w *wave) wide(reg, n int) (x column) {
	for i := range n {
		for lane, word := range w.source(reg+i, w.exec()) {
			x[lane] |= uint64(word) << (32 * i)
		}
	}
	return x
}

func (w *wave) performAtomic(in *instruction, a *access, atomic ir.Atomic) {
	size, n := in.op.Bytes, in.op.Bytes/4
	data, expected := w.wide(a.data, n), column{}
	if atomic == ir.AtomicCompareSwap {
		expected = w.wide(a.expected, n)
	}
	for lane := range device.Lanes(w.exec()) {
		old := a.load(a.addresses[lane], size)
		a.store(a.addresses[lane], size, atomic.Apply(uint8(8*size), old, data[lane], expected[lane]))
		data[lane] = old
	}
	if !a.returns {
		return
	}
	for i := range n {
		target := w.target(in.dst+i, w.exec())
		for lane := range device.Lanes(w.exec()) {
			target[lane] = uint32(data[lane] >> (32 * i))
		}
	}
	w.issue(a.unit, in.dst, n)
}
