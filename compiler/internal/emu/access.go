package emu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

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

// texels holds up to four channels, or words, for each lane.
type texels [4]lanes

func (w *wave) perform(in *instruction, a *access) {
	op := in.op
	switch {
	case in.atomic != nil:
		w.performAtomic(in, a, op.Bytes)
	case op.Has(isa.Loads):
		n := w.load(in, a, in.dst, op.Bytes)
		if in.tfe {
			w.reportResidency(in.dst+n, w.world.Residency(w.texelBuffer(in)))
			n++
		}
		w.issue(a.unit, in.dst, n)
	default:
		w.store(in, a, a.data, op.Bytes)
	}
}

// load reads some bytes into the registers from reg on, and returns how many it wrote.
func (w *wave) load(in *instruction, a *access, reg, bytes int) int {
	op, active := in.op, w.exec()
	size, n := min(bytes, 4), (bytes+3)/4
	var words texels
	for i := range n {
		for lane := range device.Lanes(active) {
			x := a.load((a.addresses[lane]+4*uint64(i))&a.wrap, size)
			if op.Has(isa.Signed) {
				x = uint64(ir.Signed(uint8(8*size), x))
			}
			words[i][lane] = uint32(x)
		}
	}
	if op.Has(isa.Half) && op.Has(isa.Typed) {
		w.narrow(words[:n], w.host.texelKind(w, w.texelBuffer(in)))
	}
	return w.deliverLoaded(a.unit, reg, words[:n], layoutOf(in))
}

// A layout says how the values of an access lie in its registers.
type layout uint8

const (
	inWords       layout = iota
	inHalves             // two to a register; after an odd number, the last half is left alone
	inUpperHalves        // there is just one
)

func layoutOf(in *instruction) layout {
	switch {
	case in.op.Has(isa.Upper):
		return inUpperHalves
	case in.op.Has(isa.Half) || in.d16:
		return inHalves
	}
	return inWords
}

// place returns the register, counted from the first, and the bits in it that hold value i.
func (l layout) place(i int) (reg, shift int, mask uint32) {
	if l == inWords {
		return i, 0, 0xffffffff
	}
	if l == inUpperHalves {
		i++
	}
	return i / 2, i % 2 * 16, 0xffff
}

// deliverLoaded writes a load's values from reg on, and returns how many registers they take.
func (w *wave) deliverLoaded(u unit, reg int, values []lanes, l layout) (n int) {
	for i := range values {
		offset, shift, mask := l.place(i)
		target := w.loadTarget(u, reg+offset)
		for lane := range device.Lanes(w.exec()) {
			target[lane] = target[lane]&^(mask<<shift) | values[i][lane]&mask<<shift
		}
		n = offset + 1
	}
	return n
}

// reportResidency writes the word of status. The code has to have cleared it.
func (w *wave) reportResidency(reg int, residency uint32) {
	status := w.source(reg, w.exec())
	for lane := range device.Lanes(w.exec()) {
		status[lane] |= residency
	}
}

// collect reads a store's values from reg on.
func (w *wave) collect(reg int, values []lanes, l layout, needed uint64) {
	for i := range values {
		offset, shift, mask := l.place(i)
		for lane, x := range w.source(reg+offset, needed) {
			values[i][lane] = x >> shift & mask
		}
	}
}

// store writes some bytes from the registers from reg on.
func (w *wave) store(in *instruction, a *access, reg, bytes int) {
	op, needed := in.op, w.exec()
	if op.Format == isa.Scratch {
		needed = 0 // a spill may hold a value that is undefined
	}
	var words texels
	n := (bytes + 3) / 4
	w.collect(reg, words[:n], layoutOf(in), needed)
	if op.Has(isa.Half) && op.Has(isa.Typed) {
		w.widen(words[:n], w.host.texelKind(w, w.texelBuffer(in)))
	}
	w.storeWords(a, words[:n], min(bytes, 4))
}

func (w *wave) storeWords(a *access, words []lanes, size int) {
	for lane := range device.Lanes(w.exec()) {
		for i := range words {
			a.store((a.addresses[lane]+4*uint64(i))&a.wrap, size, uint64(words[i][lane]))
		}
	}
}

// narrow converts channels to 16 bits. Integers saturate.
func (w *wave) narrow(channels []lanes, kind ir.Kind) {
	for c := range channels {
		for lane := range device.Lanes(w.exec()) {
			x := channels[c][lane]
			switch kind {
			case ir.Int:
				x = uint32(number{'i', 16}.saturate(int64(int32(x))))
			case ir.Uint:
				x = min(x, 0xffff)
			case ir.Float:
				x = uint32(ir.OpF2F.Eval(16, 32, uint64(x), 0, 0))
			default:
				panic(unmodelled("converts texels of an unknown type"))
			}
			channels[c][lane] = x
		}
	}
}

// widen converts channels from 16 bits.
func (w *wave) widen(channels []lanes, kind ir.Kind) {
	for c := range channels {
		for lane := range device.Lanes(w.exec()) {
			x := channels[c][lane]
			switch kind {
			case ir.Int:
				x = uint32(int16(x))
			case ir.Uint:
			case ir.Float:
				x = uint32(ir.OpF2F.Eval(32, 16, uint64(x), 0, 0))
			default:
				panic(unmodelled("converts texels of an unknown type"))
			}
			channels[c][lane] = x
		}
	}
}

// texelBuffer returns what a typed access refers to.
func (w *wave) texelBuffer(in *instruction) device.Descriptor {
	d, _ := w.host.texelBuffer(w, in.src[1])
	return d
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

func (w *wave) performAtomic(in *instruction, a *access, size int) {
	n := size / 4
	data, expected := w.wide(a.data, n), column{}
	if in.op.Has(isa.Compares) {
		expected = w.wide(a.expected, n)
	}
	var old texels
	for lane := range device.Lanes(w.exec()) {
		x := a.load(a.addresses[lane], size)
		a.store(a.addresses[lane], size, in.atomic(uint8(8*size), x, data[lane], expected[lane]))
		old[0][lane], old[1][lane] = uint32(x), uint32(x>>32)
	}
	if a.returns {
		w.deliverLoaded(a.unit, in.dst, old[:n], inWords)
		w.issue(a.unit, in.dst, n)
	}
}
