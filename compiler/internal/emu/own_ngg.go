package emu

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// primitiveState is what a wave of our own NGG code is given besides its vertices, and
// what it has done about that.
type primitiveState struct {
	count, waveNumber uint32
	// request is what the workgroup's first wave has to put in M0 to ask for room.
	request             uint32
	allocated, exported bool
	made                lanes // the primitives that a geometry shader has exported
}

// ringWord returns a word of the attribute ring's descriptor, which has no stride yet.
func ringWord(i int) uint32 {
	if uint32(i) == isa.BufferStride.Word {
		return junk(i, 1) &^ fieldMask(isa.BufferStride)
	}
	return junk(i, 1)
}

func fieldMask(f isa.Field) uint32 { return (1<<f.Width - 1) << f.Offset }

// withField returns a word that has some value in a field.
func withField(word uint32, f isa.Field, value uint32) uint32 {
	return word&^fieldMask(f) | value<<f.Offset
}

func connectivity(lane int) uint32 { return junk(v0, lane) >> 2 }

// launchPrimitives makes the wave one of a workgroup's first few, with fewer primitives
// than vertices, more, or none.
func (w *wave) launchPrimitives() {
	size, vertices := uint32(w.binary.WaveSize), uint32(bits.OnesCount64(w.start.Active))
	p := &w.primitives
	p.count, p.waveNumber = [...]uint32{vertices / 3, size, 0, 1}[vertices%4], vertices%3
	c := counts{vertices, p.count, vertices + 2*size, p.count + size}
	p.request = c.groupPrimitives<<isa.AllocatedPrimitivesShift | c.groupVertices
	p.allocated = p.waveNumber != 0 || w.binary.Chip.ImpliedAllocation
	w.setCounts(c)
}

// launchMerged starts a wave of two stages, which has to work out what it exports.
func (w *wave) launchMerged() {
	sysval := func(s ir.Sysval) uint32 { return w.start.Sysvals[s][0][0] }
	size, exported := uint32(w.binary.WaveSize), sysval(ir.GroupInvocations)*w.iface.Merge.Emitted
	p := &w.primitives
	p.waveNumber = sysval(ir.SubgroupID)
	p.count = min(exported-min(exported, p.waveNumber*size), size)
	p.request, p.allocated = exported<<isa.AllocatedPrimitivesShift|exported, p.waveNumber != 0
	w.setCounts(counts{sysval(ir.WaveVertices), sysval(ir.WaveInvocations), w.iface.Merge.Vertices, sysval(ir.GroupInvocations)})
	if w.iface.ExportsVertices() {
		w.result.Live = ir.Ones(uint8(p.count))
	}
}

// counts says how many lanes of a wave, and of its workgroup, have each job.
type counts struct{ vertices, primitives, groupVertices, groupPrimitives uint32 }

// setCounts fills the arguments that describe the wave's work. EXEC is not set up.
func (w *wave) setCounts(c counts) {
	p := &w.primitives
	for _, a := range w.binary.Args {
		reg := int(a.Reg)
		word := junk(reg, 0)
		switch a.Kind {
		case isa.ArgConnectivity:
			target := w.target(reg, ir.Ones(uint8(p.count)))
			for lane := range int(p.count) {
				target[lane] = connectivity(lane)
			}
			continue
		case isa.ArgWaveCounts:
			word = withField(word, isa.WaveVertices, c.vertices)
			word = withField(word, isa.WavePrimitives, c.primitives)
			word = withField(word, isa.WaveNumber, p.waveNumber)
		case isa.ArgGroupCounts:
			word = withField(word, isa.GroupVertices, c.groupVertices)
			word = withField(word, isa.GroupPrimitives, c.groupPrimitives)
		case isa.ArgRingOffset:
			word = withField(word, isa.RingOffset, ringOffset)
		default:
			continue
		}
		w.setScalar(reg, 1, uint64(word))
	}
	w.setScalar(int(isa.Exec), 2, uint64(junk(0, 0)))
}

func (ownHost) allocate(w *wave) {
	p := &w.primitives
	if !w.binary.NGG || p.allocated || w.scalarValue(int(isa.M0), 1, allLanes) != uint64(p.request) {
		panic(violation("asks for room that the workgroup does not need"))
	}
	p.allocated = true
}

func (w *wave) checkAllocated() {
	if w.binary.NGG && !w.primitives.allocated {
		panic(violation("exports before the workgroup has asked for room"))
	}
}

func (w *wave) exportPrimitives(in *instruction) {
	w.checkAllocated()
	p := &w.primitives
	if p.exported || p.count == 0 || w.exec() != ir.Ones(uint8(p.count)) || in.mask != 1 || !in.done {
		panic(violation("does not export each of the wave's primitives once"))
	}
	values := w.source(in.src[0], w.exec())
	for lane := range int(p.count) {
		p.made[lane] = values[lane]
		if !w.iface.IsMerged() && values[lane] != connectivity(lane) {
			panic(violation("changes the vertices of a primitive"))
		}
	}
	p.exported, w.exporter[in.src[0]] = true, w.issued[exports]
}

// endPrimitives puts those that a geometry shader made among the outputs.
func (w *wave) endPrimitives() {
	p := &w.primitives
	if p.count > 0 && !p.exported {
		panic(violation("ends the wave without exporting its primitives"))
	}
	if !w.iface.IsMerged() {
		return
	}
	for lane := range int(p.count) {
		w.result.Store(ir.SlotConnectivity, lane, p.made[lane])
	}
}

func (ownHost) attributeRing(w *wave, in *instruction) (ringStore, bool) {
	const parameterBytes = 16
	for i := range 4 {
		want := ringWord(i)
		if uint32(i) == isa.BufferStride.Word {
			want = withField(want, isa.BufferStride, uint32(parameterBytes*len(w.binary.Locations)))
		}
		if w.scalarValue(in.src[1]+i, 1, allLanes) != uint64(want) {
			return ringStore{}, false
		}
	}
	parameter := in.imm / parameterBytes
	if in.offen || in.imm%parameterBytes != 0 || parameter >= len(w.binary.Locations) || !w.hasRingOffset(in) {
		panic(violation("stores outside the vertex's attributes"))
	}
	return ringStore{4 * w.binary.Locations[parameter], w.primitives.waveNumber * uint32(w.binary.WaveSize)}, true
}
