package interp

import (
	"math"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// A location is where one lane accesses memory.
type location struct {
	memory  *shadow
	address uint64
	wrap    uint64 // a mask for the addresses of components
	// tolerance is zero if the location is certain and valid.
	tolerance Tolerance
}

// sameInAllLanes returns zero if the lanes of exec are certain to hold one word.
func (w *wave) sameInAllLanes(r *register) (s Tolerance) {
	if !r.varying {
		return r.all.asBits(32)
	}
	for lane := range device.Lanes(w.exec) {
		if x := r.at(lane); x.asBits(32) != 0 {
			s = max(s, x.asBits(32))
		} else if x.bits != r.at(w.firstLane()).bits {
			return Undefined
		}
	}
	return s
}

// A locator finds the locations of one instruction.
type locator struct {
	*wave
	v         *ir.Value
	tolerance Tolerance
	lost      uint64 // see wave.dropped
	key       device.Key
	memory    *shadow // of key
}

func (l *locator) described(class device.Class, lane int) (*shadow, Tolerance) {
	d, s := l.descriptor(l.v, 0, l.v.Res, lane)
	if key := (device.Key{Class: class, Descriptor: d}); l.memory == nil || key != l.key {
		l.key, l.memory = key, l.shadow(key)
	}
	if s != 0 {
		l.losePath(s)
	}
	return l.memory, max(s, l.tolerance)
}

func (l *locator) locate(lane int) location {
	v := l.v
	if v.Has(ir.Image) {
		return l.locateTexel(lane)
	}
	t, offset := v.AccessType(), l.register(v.Offset(), 0).at(lane)
	at := location{address: offset.bits + uint64(v.Base), wrap: math.MaxUint32}
	bounded := true
	switch v.Space() {
	case ir.SpaceUniform, ir.SpaceBuffer:
		at.memory, at.tolerance = l.described(device.Buffer, lane)
		bounded = false
	case ir.SpaceShared:
		at.memory = l.shared
	case ir.SpaceScratch:
		at.memory = l.scratchMemory()
	default:
		if l.memory == nil {
			l.memory = l.fixedMemory(v.Space())
		}
		at.memory = l.memory
	}
	if !v.Has(ir.Reads|ir.Writes) || v.Space() == ir.SpaceGlobal {
		at.wrap = math.MaxUint64
	}
	at.address &= at.wrap
	size := at.memory.Size
	if v.Space() == ir.SpaceScratch {
		size = uint64(l.program.shader.ScratchBytes)
	}
	at.tolerance = max(at.tolerance, offset.asBits(v.Offset().Type.Bits))
	if at.tolerance == 0 &&
		(at.address%uint64(t.Bits/8) != 0 || bounded && at.address+uint64(t.Bits/8) > size) {
		at.tolerance = Undefined
	}
	// A scalar load does not wrap a negative index around, but a vector load does.
	if v.Space() == ir.SpaceUniform && at.address > math.MaxUint32-16 {
		at.tolerance = Undefined
	}
	if v.Res != nil && l.history != nil {
		at.tolerance = max(at.tolerance, l.straying(at))
	}
	if v.Res != nil && v.Res.Robust {
		at.wrap = math.MaxUint64 // the components of one access do not wrap
	}
	at.address &^= uint64(t.Bits/8) - 1
	if v.Space() == ir.SpaceScratch {
		at.address, at.wrap = at.address|uint64(lane)<<32, math.MaxUint64
	}
	return at
}

func (w *wave) scratchMemory() *shadow {
	if w.scratch == nil {
		w.scratch = w.newPrivateMemory(device.MaxLanes << 32)
	}
	return w.scratch
}

func (w *wave) fixedMemory(space ir.Space) *shadow {
	switch space {
	case ir.SpacePush:
		return w.shadow(device.Key{Class: device.PushConstants})
	case ir.SpaceGlobal:
		return w.shadow(device.Key{Class: device.GlobalMemory})
	}
	if w.constants == nil {
		w.constants = &shadow{Memory: device.NewMemory(uint64(len(w.program.shader.Constants)))}
		for i, b := range w.program.shader.Constants {
			w.constants.Store(uint64(i), 1, uint64(b))
		}
	}
	return w.constants
}

// agent identifies a lane's access to component c. When lanes of one instruction
// store the same component to one address, the highest wins however the
// instruction is split or merged; so each component counts as a step of its own.
func (w *wave) agent(v *ir.Value, lane, c int) agent {
	ordered := v.Access&ir.Volatile != 0 || v.Has(ir.Reads) && v.Has(ir.Writes)
	return agent{w.interval, uint32(4*w.Steps + c), uint8(lane), ordered}
}

// access executes a load, a store or an atomic, on memory or on an image.
func (w *wave) access(v *ir.Value) {
	l := locator{wave: w, v: v, tolerance: w.uniformity(v), lost: w.dropped[regionOf(v)]}
	if !v.Has(ir.Writes) {
		l.load()
		return
	}
	lanes := w.exec
	if v.Has(ir.Visible) {
		lanes &= w.live
		if lanes != w.exec {
			w.dropped[regionOf(v)] |= w.exec &^ lanes
		}
	}
	if v.Type != ir.Void {
		w.setAll(v, 0, undefined(v.Type.Bits)) // for helpers
	}
	for lane := range device.Lanes(lanes) {
		at := l.locate(lane)
		if at.tolerance != 0 {
			w.losePath(at.tolerance)
			w.clobber(regionOf(v), taintedLanes{1 << lane, at.tolerance})
		}
		if v.Type == ir.Void {
			l.store(lane, at)
		} else {
			l.atomic(lane, at)
		}
	}
}

func (l *locator) read(lane int, at location, c int, clobbered Tolerance) cell {
	size := int(l.v.Type.Bits / 8)
	address := (at.address + uint64(c*size)) & at.wrap
	x := at.memory.load(address, size, l.agent(l.v, lane, c))
	if l.lost>>lane&1 != 0 || l.dryRun != nil && isConstantRead(l.v) && l.dryRun.changes(l.key, address, size) {
		clobbered = Undefined
	}
	// A store that was dropped may yet be forwarded to this load.
	if at.memory.overrun && l.v.Res != nil && !l.v.Res.Robust && !at.memory.Contains(address, size) {
		clobbered = Undefined
	}
	if s := max(at.tolerance, clobbered); s != 0 {
		x.tolerance = s
	}
	return x
}

func (l *locator) load() {
	v, clobbered := l.v, l.clobbered[regionOf(l.v)]
	if !v.Has(ir.Image|ir.Varying) && l.lost == 0 && l.history == nil && !l.register(v.Offset(), 0).varying && !l.arg(v, 0).varying {
		if at := l.locate(l.firstLane()); at.memory.pages == nil {
			for c := range int(v.Type.Comps) {
				l.setAll(v, c, l.read(l.firstLane(), at, c, clobbered))
			}
			return
		}
	}
	var cells [4]*[device.MaxLanes]cell
	for c := range int(v.Type.Comps) {
		cells[c] = l.cells(v, c)
	}
	for lane := range device.Lanes(l.exec) {
		at := l.locate(lane)
		for c := range int(v.Type.Comps) {
			cells[c][lane] = l.read(lane, at, c, clobbered)
			if l.history != nil {
				size := int(v.Type.Bits / 8)
				cells[c][lane] = cells[c][lane].tainted(l.contention(lane, at.address+uint64(c*size), size))
				if v.Has(ir.Image) && v.Res.Channels != 0 && c >= int(v.Res.Channels) {
					cells[c][lane] = cells[c][lane].tainted(Unspecified) // the model keeps what the format would drop
				}
			}
		}
	}
}

func (l *locator) store(lane int, at location) {
	data := l.v.Data()
	size := int(data.Type.Bits / 8)
	for c := range int(data.Type.Comps) {
		x := l.register(data, c).at(lane)
		if !at.memory.private {
			l.observe(x.tolerance)
		}
		address := (at.address + uint64(c*size)) & at.wrap
		if l.history != nil {
			x = x.tainted(l.settle(lane, address, change{ir.AtomicSwap, data.Type.Bits, x}))
		}
		at.memory.store(address, size, x, l.agent(l.v, lane, c))
	}
}

func (l *locator) atomic(lane int, at location) {
	v, size := l.v, l.v.Type.Bits
	old, data, expected := l.read(lane, at, 0, l.clobbered[regionOf(v)]), l.register(v.Data(), 0).at(lane), cell{}
	if ir.Atomic(v.Imm) == ir.AtomicCompareSwap {
		expected = l.register(v.Data(), 1).at(lane)
	}
	x := cell{ir.Atomic(v.Imm).Apply(size, old.bits, data.bits, expected.bits), data.tolerance}
	if ir.Atomic(v.Imm) != ir.AtomicSwap {
		x.tolerance = max(old.asBits(size), data.asBits(size), expected.asBits(size))
	}
	if l.history != nil {
		old, x = l.contendedAtomic(lane, at, old, x)
	}
	at.memory.store(at.address, int(size/8), x, l.agent(v, lane, 0))
	l.register(v, 0).spread()[lane] = old
}

func (w *wave) bufferSize(v *ir.Value) {
	l, cells := locator{wave: w, v: v, tolerance: w.uniformity(v)}, w.cells(v, 0)
	for lane := range device.Lanes(w.exec) {
		memory, s := l.described(device.Buffer, lane)
		cells[lane] = cell{memory.Size, s}
	}
}
