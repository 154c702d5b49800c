package emu

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

func (t *text) memory() {
	switch t.op.Format {
	case isa.SMEM:
		t.scalarMemory()
	case isa.DS:
		t.dataShare()
	case isa.MUBUF, isa.MTBUF:
		t.buffer()
	case isa.Global, isa.Scratch:
		t.flat()
	case isa.MIMG:
		t.image()
	default:
		t.export()
	}
}

func (t *text) cachePolicy() {
	t.flag(t.glc, "glc")
	t.flag(t.slc, "slc")
	t.flag(t.dlc, "dlc")
}

// resultWords returns how many registers a load of the opcode's bytes takes.
func (t *text) resultWords() int {
	n := (t.op.Bytes + 3) / 4
	if t.op.Has(isa.Half) {
		return (n + 1) / 2
	}
	return n
}

// dataWords is resultWords for a store, or an atomic in vector memory.
func (t *text) dataWords() int { return t.resultWords() << truth(t.op.Has(isa.Compares)) }

func (t *text) scalarMemory() {
	if t.op.Dst != isa.None {
		t.add(registers(t.dst, t.op.Dst.Dwords(0)))
	}
	if !t.op.Has(isa.Loads) {
		return
	}
	baseWords := 2 << truth(t.op == isa.SBufferLoad[t.op.Bytes])
	t.add(registers(t.dst, t.resultWords()), registers(t.src[1], baseWords))
	if t.src[2] == int(isa.Null) && t.imm != 0 {
		t.add(hex(t.imm))
	} else {
		t.add(registers(t.src[2], 1))
		t.flag(t.imm != 0, "offset:"+hex(t.imm))
	}
	t.cachePolicy()
}

func (t *text) dataShare() {
	op, n := t.op, t.resultWords()
	if !op.Has(isa.Stores) || op.Has(isa.Returns) {
		t.add(registers(t.dst, n))
	}
	if op == isa.DSAddGsRegRtn || op == isa.DSSubGsRegRtn {
		t.add(registers(t.src[3], 1))
	} else if op != isa.DSAppend && op != isa.DSConsume {
		t.add(registers(t.src[0], 1))
	}
	switch {
	case op.Has(isa.Stores) && op.Has(isa.Paired):
		t.add(registers(t.src[3], n/2), registers(t.src[2], n/2))
	case op.Has(isa.Compares):
		t.add(registers(t.src[3], n), registers(t.src[2], n))
	case op.Has(isa.Stores), op == isa.DSPermuteB32, op == isa.DSBpermuteB32:
		t.add(registers(t.src[3], n))
	}
	switch {
	case op.Has(isa.Paired):
		t.setting("offset0", t.imm&0xff)
		t.setting("offset1", t.imm>>8)
	case op == isa.DSSwizzleB32:
		t.flag(t.imm != 0, "offset:"+swizzleText(bitField(t.imm)))
	default:
		t.setting("offset", t.imm)
	}
	t.flag(t.gds, "gds")
}

func swizzleText(offset bitField) string {
	and, or, xor := offset.bits(4, 0), offset.bits(9, 5), offset.bits(14, 10)
	isPowerOfTwo := func(x int) bool { return bits.OnesCount(uint(x)) == 1 }
	switch group := 32 - and; {
	case offset&^0xff == swizzleQuad:
		return "swizzle(QUAD_PERM," + digits(int(offset), 4, 2) + ")"
	case offset >= swizzleQuad:
		return fmt.Sprint(offset)
	case and == 31 && or == 0 && isPowerOfTwo(xor):
		return fmt.Sprintf("swizzle(SWAP,%d)", xor)
	case and == 31 && or == 0 && xor > 0 && isPowerOfTwo(xor+1):
		return fmt.Sprintf("swizzle(REVERSE,%d)", xor+1)
	case group > 1 && isPowerOfTwo(group) && or < group && xor == 0:
		return fmt.Sprintf("swizzle(BROADCAST,%d,%d)", group, or)
	}
	// Each bit of a lane's number is cleared, inverted, preserved or set.
	var pattern []byte
	fromZeros, fromOnes := swizzleSource(offset, 0), swizzleSource(offset, 31)
	for bit := 4; bit >= 0; bit-- {
		pattern = append(pattern, "0ip1"[fromZeros>>bit&1|fromOnes>>bit&1<<1])
	}
	return fmt.Sprintf("swizzle(BITMASK_PERM,%q)", pattern)
}

func (t *text) buffer() {
	if t.op.Bytes == 0 {
		return
	}
	address := "off"
	if t.idxen || t.offen {
		address = registers(t.src[0], int(truth(t.idxen)+truth(t.offen)))
	}
	// LLVM 15, which reads RDNA2 for the tests, leaves the word of status out.
	t.add(registers(t.dst, t.dataWords()+int(truth(t.tfe && t.isRDNA3()))), address, registers(t.src[1], 4), t.source(t.src[2], isa.B32))
	const usualFormat = 1
	if format, isKnown := t.chip.BufferFormat(t.mask); isKnown {
		t.flag(t.mask != usualFormat, "format:["+format.Name+"]")
	} else {
		t.setting("format", t.mask)
	}
	t.flag(t.idxen, "idxen")
	t.flag(t.offen, "offen")
	t.setting("offset", t.imm)
	t.cachePolicy()
	t.flag(t.lds, "lds")
	t.flag(t.tfe, "tfe")
}

func (t *text) flat() {
	op := t.op
	baseWords := 1 + int(truth(op.Format == isa.Global))
	address, base := registers(t.src[0], 1), registers(t.src[1], baseWords)
	if t.src[1] == int(isa.Null) {
		address, base = registers(t.src[0], baseWords), "off"
	}
	if op.Format == isa.Scratch && !t.vectorAddress {
		address = "off"
	}
	if op.Has(isa.Loads) && (t.glc || !op.Has(isa.Stores)) {
		t.add(registers(t.dst, t.resultWords()))
	}
	t.add(address)
	if op.Has(isa.Stores) {
		t.add(registers(t.src[3], t.dataWords()))
	}
	t.add(base)
	t.setting("offset", t.imm)
	t.cachePolicy()
	t.flag(t.lds, "lds")
}

var dimNames = [...]string{"1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"}

func (t *text) image() {
	if t.op == isa.ImageBvhIntersectRay || t.op == isa.ImageBvh64IntersectRay {
		t.intersection()
		return
	}
	n := max(bits.OnesCount(uint(t.mask)), 1)
	if t.action == gatherTexels {
		n = 4
	}
	if t.d16 {
		n = (n + 1) / 2
	}
	t.add(registers(t.dst, n+int(truth(t.tfe))), t.addressList(t.addressWords()), registers(t.src[1], 8))
	if t.action >= sampleTexels {
		t.add(registers(t.src[2], 4))
	}
	t.flag(t.mask != 0, "dmask:"+hex(t.mask))
	t.flag(true, "dim:SQ_RSRC_IMG_"+dimNames[t.dim])
	t.flag(t.unorm, "unorm")
	t.cachePolicy()
	t.flag(t.r128, "r128")
	t.flag(t.a16, "a16")
	t.flag(t.tfe, "tfe")
	t.flag(t.lwe, "lwe")
	t.flag(t.d16, "d16")
}

// intersection prints a test of a ray: a node, an extent, an origin, and two directions.
func (t *text) intersection() {
	n := 11 + int(truth(t.op == isa.ImageBvh64IntersectRay)) - 3*int(truth(t.a16))
	address := t.addressList(n)
	if t.isRDNA3() && t.addresses != nil {
		parts := []string{registers(t.src[0], 1+int(truth(t.op == isa.ImageBvh64IntersectRay))), registers(t.addresses[0], 1)}
		for _, reg := range t.addresses[1 : 4-truth(t.a16)] {
			parts = append(parts, registers(reg, 3))
		}
		address = "[" + strings.Join(parts, ", ") + "]"
	}
	t.add(registers(t.dst, 4), address, registers(t.src[1], 4))
	t.flag(t.a16, "a16")
}

func (t *text) addressWords() int {
	if t.op == isa.ImageGetResinfo {
		return 1
	}
	shape := shapes[t.dim]
	packed := func(n int, isHalf bool) int { return (n + int(truth(isHalf))) >> truth(isHalf) }
	n := int(truth(t.offset) + truth(t.bias) + truth(t.compare))
	if t.gradients {
		n += 2 * packed(shape.axes, t.g16)
	}
	return n + packed(shape.axes+int(truth(shape.layered)+truth(shape.multisampled)+truth(t.level || t.minLevel)), t.a16)
}

func (t *text) addressList(n int) string {
	if t.addresses == nil {
		if n > 8 && !t.isRDNA3() {
			n = 16 // the next size of tuple in LLVM 15
		}
		return registers(t.src[0], n)
	}
	list := []string{registers(t.src[0], 1)}
	for i, reg := range t.addresses[:min(n-1, len(t.addresses))] {
		words := 1
		if i+2 == t.chip.MaxAddresses {
			words = n - 1 - i
		}
		list = append(list, registers(reg, words))
	}
	return "[" + strings.Join(list, ", ") + "]"
}

func exportTargetName(target int) string {
	switch {
	case target >= isa.ExpParam0:
		return fmt.Sprint("param", target-isa.ExpParam0)
	case target >= isa.ExpDualSource0:
		return fmt.Sprint("dual_src_blend", target-isa.ExpDualSource0)
	case target == isa.ExpPrimitive:
		return "prim"
	case target >= isa.ExpPos0:
		return fmt.Sprint("pos", target-isa.ExpPos0)
	case target == isa.ExpDepth:
		return "mrtz"
	case target == isa.ExpNull:
		return "null"
	}
	return fmt.Sprint("mrt", target)
}

func (t *text) export() {
	t.name += " " + exportTargetName(t.imm)
	for c := range 4 {
		if t.mask>>c&1 == 0 {
			t.add("off")
		} else {
			t.add(registers(t.src[c>>truth(t.compressed)], 1))
		}
	}
	t.flag(t.done, "done")
	t.flag(t.compressed, "compr")
	t.flag(t.validMask, "vm")
	t.flag(t.byRow, "row_en")
}
