package rdna

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// image selects an operation on an image or a texel buffer.
func (s *memorySelector) image(v *ir.Value) []operand {
	image := s.descriptor(v.Res, v.TexArg(ir.TexImage), false)
	switch {
	case v.Res.Dim == ir.DimBuffer && v.Tex&ir.TexResidency != 0:
		panic(fault.Unsupported.Errorf("the residency of a texel buffer"))
	case v.Res.Dim == ir.DimBuffer:
		return s.texelBuffer(v, image)
	case v.Sampler != nil:
		return s.sample(v, image)
	case isImageQuery(v):
		return s.queryImage(v, s.split(image))
	}
	address, op := s.texArgs(v, ir.TexCoord, ir.TexSample), isa.ImageLoad
	if v.Op == ir.OpImageStore {
		op = isa.ImageStore
	}
	if lod := v.TexArg(ir.TexLod); lod != nil && !lod.Is(0) && !v.Res.Multisampled {
		address, op = append(address, s.word(lod)), map[*isa.Op]*isa.Op{isa.ImageLoad: isa.ImageLoadMip, isa.ImageStore: isa.ImageStoreMip}[op]
	}
	if v.Op == ir.OpImageLoad {
		return s.readImage(v, op, v.UsedComponents(), image, operand{}, address)
	}
	data, size := s.freshTuple(vgpr, s.words(v.Data())...), 0
	if v.Op == ir.OpImageAtomic {
		op = isa.ImageAtomics[v.Imm]
		size = atomicResult(v, op, data)
	}
	in, result := s.finishAccess(v, op, size, s.imageArgs(image, operand{}, data, address)...)
	in.components, in.dim, in.flags = 1<<data.size-1, imageDim(v), in.flags|flagUnorm
	return result
}

// texArgs returns the words of those of the operands that v has.
func (s *memorySelector) texArgs(v *ir.Value, args ...ir.TexArgs) (words []operand) {
	for _, arg := range args {
		if a := v.TexArg(arg); a != nil {
			words = append(words, s.words(a)...)
		}
	}
	return words
}

// imageArgs lists an image instruction's operands. Its coordinates need not be
// in adjacent registers.
func (s *memorySelector) imageArgs(image, sampler, data operand, address []operand) []operand {
	args := append(s.room(3+len(address)), image, sampler, data)
	for _, o := range address {
		args = append(args, s.vector(o))
	}
	return args
}

func imageDim(v *ir.Value) uint8 {
	r := v.Res
	arrayed := r.Arrayed && v.Op != ir.OpQueryLod
	switch {
	case r.Dim == ir.Dim3D:
		return isa.Dim3D
	case r.Dim == ir.DimCube && (v.Sampler != nil || v.Tex&ir.TexCoord == 0):
		return isa.DimCube
	case r.Multisampled && arrayed:
		return isa.Dim2DMSAAArray
	case r.Multisampled:
		return isa.Dim2DMSAA
	case r.Dim == ir.Dim1D && arrayed:
		return isa.Dim1DArray
	case r.Dim == ir.Dim1D:
		return isa.Dim1D
	case arrayed || r.Dim == ir.DimCube:
		return isa.Dim2DArray
	}
	return isa.Dim2D
}

// readImage emits an instruction that returns the components in a mask, packed,
// and returns all four, with the others undefined.
func (s *memorySelector) readImage(v *ir.Value, op *isa.Op, mask uint8, image, sampler operand, address []operand) []operand {
	if v.Tex&ir.TexResidency != 0 {
		return s.residency(v, op, 1, image, sampler, address)
	}
	mask = max(mask, 1)
	in, packed := s.finishAccess(v, op, bits.OnesCount8(mask), s.imageArgs(image, sampler, operand{}, address)...)
	if in.components, in.dim = mask, imageDim(v); v.Sampler == nil {
		in.flags |= flagUnorm
	}
	words := s.room(4)[:4]
	for i := range words {
		if mask>>i&1 != 0 {
			words[i], packed = packed[0], packed[1:]
		}
	}
	return words[:max(int(v.Type.Comps), bits.Len8(mask))]
}

func (s *memorySelector) sample(v *ir.Value, image operand) []operand {
	sampler := s.descriptor(v.Sampler, v.TexArg(ir.TexSampler), true)
	mode, lod := isa.SampleImplicit, v.TexArg(ir.TexLod)
	address := s.texArgs(v, ir.TexBias, ir.TexCompare, ir.TexDdx, ir.TexDdy, ir.TexCoord)
	switch {
	case lod != nil && !lod.Is(0):
		mode, address = isa.SampleLevel, append(address, s.word(lod))
	case lod != nil || v.Op == ir.OpGather:
		mode = isa.SampleLevelZero
	case v.Tex&ir.TexDdx != 0:
		mode = isa.SampleGradients
	case v.Tex&ir.TexBias != 0:
		mode = isa.SampleBias
	}
	if v.Tex&ir.TexMinLod != 0 {
		mode, address = mode+isa.SampleClamp, append(address, s.texArgs(v, ir.TexMinLod)...)
	}
	if v.Tex&ir.TexCompare != 0 {
		mode += isa.SampleCompare
	}
	if offsets := s.packOffsets(s.texArgs(v, ir.TexOffset)); offsets != word(0) {
		mode, address = mode+isa.SampleOffset, append([]operand{offsets}, address...)
	}
	switch {
	case v.Tex&ir.TexMinLod != 0 && (lod != nil || v.Op == ir.OpGather), v.Op == ir.OpGather && v.Tex&(ir.TexBias|ir.TexDdx) != 0:
		panic(unsupported(v))
	case v.Op == ir.OpQueryLod:
		return s.readImage(v, isa.ImageGetLod, v.UsedComponents(), image, sampler, address)
	case v.Op == ir.OpSample:
		return s.readImage(v, isa.ImageSamples[mode], v.UsedComponents(), image, sampler, address)
	}
	if v.Tex&ir.TexResidency != 0 {
		return s.residency(v, isa.ImageGathers[mode], 4, image, sampler, address)
	}
	// A gather's mask picks the channel; it always returns four texels.
	in, texels := s.finishAccess(v, isa.ImageGathers[mode], 4, s.imageArgs(image, sampler, operand{}, address)...)
	in.components, in.dim = 1<<v.Imm, imageDim(v)
	return texels
}

// residency reads n words and the one that follows them, which the hardware
// only writes on a miss.
func (s *memorySelector) residency(v *ir.Value, op *isa.Op, n int, image, sampler operand, address []operand) []operand {
	cleared := s.freshTuple(vgpr, append(make([]operand, n), word(0))...)
	result := s.define(op, cleared.class, s.imageArgs(image, sampler, cleared, address)...)
	in := s.last()
	if in.components, in.dim, in.flags = 1, imageDim(v), flagTFE|flagTied; v.Sampler == nil {
		in.flags |= flagUnorm
	}
	return s.split(result)[n:]
}

// packOffsets puts six bits of each offset in a byte.
func (s *memorySelector) packOffsets(offsets []operand) operand {
	packed, known := word(0), uint32(0)
	for i, o := range offsets {
		if o.isConst() {
			known |= uint32(o.value) & 63 << (8 * i)
		} else {
			packed = s.valu(isa.VLshlOrB32, s.binary(ir.OpIAnd, word(63), o), word(uint32(8*i)), packed)
		}
	}
	return s.add(packed, known)
}

func (s *memorySelector) texelBuffer(v *ir.Value, buffer operand) []operand {
	var op *isa.Op
	var data operand
	size := 0
	switch v.Op {
	case ir.OpImageSize:
		return s.one(s.split(buffer)[isa.BufferSizeWord])
	case ir.OpImageLoad:
		size = max(bits.Len8(v.UsedComponents()), 1)
		op = isa.BufferLoadFormat[4*size]
	case ir.OpImageStore:
		data = s.tuple(vgpr, s.words(v.Data())...)
		op = isa.BufferStoreFormat[4*int(data.size)]
	case ir.OpImageAtomic:
		op, data = isa.BufferOps.Atomic[v.Imm][4], s.freshTuple(vgpr, s.words(v.Data())...)
		size = atomicResult(v, op, data)
	default:
		panic(unsupported(v))
	}
	in, result := s.finishAccess(v, op, size, buffer, s.vector(s.word(v.TexArg(ir.TexCoord))), word(0), data)
	in.flags |= flagIdxen
	return append(result, make([]operand, dwords(v.Type)-len(result))...)
}
