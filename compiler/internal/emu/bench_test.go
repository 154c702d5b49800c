package emu

import (
	"fmt"
	"math"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/x448/float16"
)

const surroundings = `shader fs
input 0 float
target 0 format=109
resource @0 storage binding=0 layout=0:uint32[64*4]
resource @1 combined binding=1 dim=2d texel=float
resource @2 image binding=2 dim=buffer texel=uint`

const globalBase = 0x1000

var buffer, image, texelBuffer = device.Descriptor{Binding: 0}, device.Descriptor{Binding: 1}, device.Descriptor{Binding: 2}

// A bench is a wave with descriptors in its SGPRs.
type bench struct {
	*wave
	op *isa.Op
}

func newBench(chip *isa.Chip, s *ir.Shader, code []byte, op *isa.Op) bench {
	binary := &isa.Binary{Chip: chip, Code: code, CodeSize: len(code), WaveSize: 64, VGPRs: 24, SharedVGPRs: 2, ScratchBytes: 64, Locations: []uint32{0}, HalfTargets: 1 << 1}
	if op == isa.VDual {
		binary.WaveSize = 32
	}
	r := &run{Machine: New(binary, s), host: ownHost{}, world: device.New(&s.Interface, 0), steps: 16, shared: newSharedMemory(64)}
	b := bench{r.launch(&device.Launch{Active: allLanes, Live: 1}), op}
	describe := func(first, n int, h handle) {
		for i := range n {
			b.setScalar(first+i, 1, uint64(r.descriptorWord(h, i)))
		}
	}
	if op.Format.IsVMEM() || op.Format == isa.SMEM {
		describe(4, 4, handle{texelBuffer, shortHandle})
		describe(8, 4, handle{buffer, shortHandle})
		describe(16, 8, handle{image, imageHandle})
		describe(24, 4, handle{image, samplerHandle})
		describe(28, 4, handle{buffer, vertexHandle})
	}
	b.setScalar(12, 2, globalBase)
	b.setScalar(int(isa.M0), 1, primitiveToken)
	b.scratch = device.NewMemory(64)
	b.scratchBase = [2]uint32{(scratchAddress + scratchOffset) & math.MaxUint32, (scratchAddress + scratchOffset) >> 32}
	for i := range 12 {
		b.set(fmt.Sprint("v", 8+i), 0, fmt.Sprint(lookupOperand(i)))
	}
	return b
}

// lookupOperand returns what v8+i starts with: a float, whose low bits make an offset.
func lookupOperand(i int) uint32 { return math.Float32bits(float32(i+1)/16) | 0x0201 }

// place returns where "mem" is: at byte 32 of the opcode's memory, in element 5 of
// a typed buffer, or in texel (1, 2) of level 0, or of level 3 if the opcode has one.
func (b bench) place() (*device.Memory, uint64) {
	switch name := b.op.Name; {
	case strings.Contains(name, "_format_"):
		return b.world.Image(texelBuffer), device.TexelAddress([3]uint32{5}, 0, 0)
	case strings.HasSuffix(name, "_mip"):
		return b.world.Image(image), device.TexelAddress([3]uint32{1, 2}, 3, 0)
	case b.op.Format == isa.MIMG:
		return b.world.Image(image), device.TexelAddress([3]uint32{1, 2}, 0, 0)
	case strings.Contains(name, "buffer"):
		return b.world.Buffer(buffer), 32
	case b.op.Format == isa.DS:
		return b.shared.Memory, 32
	case b.op.Format == isa.Scratch:
		return b.scratch, 32
	}
	return b.world.Global(), globalBase + 32
}

// word returns the value of a number or a $name.
func (b bench) word(text string) uint32 {
	a := b.world.Attribute(0, 1)
	twiceAlong := func(slope uint32) uint32 {
		return math.Float32bits(math.Float32frombits(a.P0) + 2*math.Float32frombits(slope))
	}
	names := map[string]uint32{"$p0": a.P0, "$p0+2p10": twiceAlong(a.P10), "$p0+2p20": twiceAlong(a.P20)}
	for i := range uint32(4) {
		names[fmt.Sprint("$vertex", i)] = b.world.Vertex(0, 3, 8+4*i, ir.Floating)
	}
	if value, isName := names[text]; isName {
		return value
	}
	return uint32(parseNumber(text, 32))
}

// numbers returns those in a key such as v3@5.
func numbers(key string) (reg, lane int) {
	_, _ = fmt.Sscanf(strings.TrimLeft(key, "svout"), "%d@%d", &reg, &lane) // the lane is optional
	return reg, lane
}

// set gives word i of a key a value.
func (b bench) set(key string, i int, text string) {
	reg, _ := numbers(key)
	switch {
	case key == "scc":
		b.scc = text == "1"
	case key == "exec":
		b.setScalar(int(isa.Exec), 2, parseNumber(text, 64))
	case key == "vcc":
		b.setScalar(int(isa.VCC), 2, parseNumber(text, 64))
	case key == "mem":
		memory, address := b.place()
		memory.Store(address+4*uint64(i), 4, uint64(b.word(text)))
	case key[0] == 's':
		b.setScalar(reg+i, 1, uint64(b.word(text)))
	default:
		target, first, step := b.target(v0+reg+i, allLanes), uint32(100), uint32(1)
		if text != "lanes" {
			first, step = b.word(text), 0
		}
		for lane := range uint32(device.MaxLanes) {
			target[lane] = first + step*lane
		}
	}
}

// get returns word i of a key.
func (b bench) get(key string, i int) uint32 {
	reg, lane := numbers(key)
	switch {
	case key == "scc":
		return map[bool]uint32{true: 1}[b.scc]
	case key == "exec":
		return uint32(b.exec())
	case key == "mem":
		memory, address := b.place()
		return uint32(memory.Load(address+4*uint64(i), 4))
	case key == "vcc":
		return b.sgprs[int(isa.VCC)+i]
	case key[0] == 'o':
		return b.result.Outputs[reg+i][0]
	case key[0] == 's':
		return b.sgprs[reg+i]
	case isHalf(b.op.Dst):
		return b.vgprs[reg+i][lane] & 0xffff
	}
	return b.vgprs[reg+i][lane]
}

// filtered returns the first word that a read gives, if its operands have some meanings.
func (b bench) filtered(meanings []string) uint32 {
	var l device.Lookup
	fields := map[string]*float32{
		"s": &l.Coord[0], "t": &l.Coord[1], "bias": &l.Bias, "compare": &l.Compare, "lod": &l.Lod, "clamp": &l.MinLod,
		"dsdx": &l.Ddx[0], "dtdx": &l.Ddx[1], "dsdy": &l.Ddy[0], "dtdy": &l.Ddy[1], "": new(float32),
	}
	for i, meaning := range meanings {
		word := b.vgprs[8+i][0]
		switch low, high, hasHalves := strings.Cut(meaning, "/"); {
		case meaning == "offset":
			l.Offset = [3]int32{1, 2, int32(word >> 16)}
		case hasHalves:
			*fields[low] = float16.Frombits(uint16(word)).Float32()
			*fields[high] = float16.Frombits(uint16(word >> 16)).Float32()
		default:
			*fields[meaning] = math.Float32frombits(word)
		}
	}
	switch texture := b.world.Texture(image, image); {
	case b.op == isa.ImageGetLod:
		return texture.QueryLod(&l)[0]
	case strings.Contains(b.op.Name, "gather"):
		return texture.Gather(&l, 0)[0]
	default:
		return texture.Sample(&l)[0]
	}
}

func (b bench) try(v vector) error {
	for _, state := range v.given {
		key, words, _ := strings.Cut(state, "=")
		for i, text := range strings.Split(words, ",") {
			b.set(key, i, text)
		}
	}
	err := b.runToBarrier()
	if fault, wanted := strings.CutPrefix(v.want[0], "fault="); wanted {
		if err == nil || !strings.Contains(err.Error(), fault) {
			return fmt.Errorf("the fault is %q", fmt.Sprint(err))
		}
		return nil
	}
	for _, state := range v.want {
		key, list, _ := strings.Cut(state, "=")
		words := strings.Split(list, ",")
		if key == "lookup" {
			key, words = "v0", []string{fmt.Sprint(b.filtered(words))}
		}
		for i := 0; i < len(words) && err == nil; i++ {
			if got, want := b.get(key, i), b.word(words[i]); got != want {
				err = fmt.Errorf("word %d of %s is %#x, not %#x", i, key, got, want)
			}
		}
	}
	return err
}
