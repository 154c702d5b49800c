package memory

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel/emit"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// Image selects an operation on an image or a texel buffer.
func (s *Selector) Image(v *ir.Value) []mir.Operand {
	image := s.descriptor(v.Res, v.TexArg(ir.TexImage), false)
	switch {
	case v.Res.Dim == ir.DimBuffer && v.Tex&ir.TexResidency != 0:
		return s.bufferResidency(v, image)
	case v.Res.Dim == ir.DimBuffer:
		return s.texelBuffer(v, image)
	case v.Sampler != nil:
		return s.sample(v, image)
	case IsImageQuery(v):
		return s.queryImage(v, s.Split(image))
	}
	address, op := s.texArgs(v, ir.TexCoord, ir.TexSample), isa.ImageLoad
	if v.Op == ir.OpImageStore {
		op = isa.ImageStore
	}
	if lod := v.TexArg(ir.TexLod); lod != nil && !lod.Is(0) && !v.Res.Multisampled {
		address, op = append(address, s.Word(lod)), map[*isa.Op]*isa.Op{isa.ImageLoad: isa.ImageLoadMip, isa.ImageStore: isa.ImageStoreMip}[op]
	}
	if v.Op == ir.OpImageLoad {
		return s.readImage(v, op, v.UsedComponents(), image, mir.Operand{}, address)
	}
	data, size := s.FreshTuple(mir.VGPR, s.Words(v.Data())...), 0
	if v.Op == ir.OpImageAtomic {
		op = isa.ImageAtomics[v.Imm]
		size = atomicResult(v, op, data)
	}
	in, result := s.finishAccess(v, op, size, s.imageArgs(image, mir.Operand{}, data, address)...)
	in.Components, in.Dim, in.Flags = 1<<data.Size-1, imageDim(v), in.Flags|mir.FlagUnorm
	return result
}

// texArgs returns the words of those of the operands that v has.
func (s *Selector) texArgs(v *ir.Value, args ...ir.TexArgs) (words []mir.Operand) {
	for _, arg := range args {
		if a := v.TexArg(arg); a != nil {
			words = append(words, s.Words(a)...)
		}
	}
	return words
}

// imageArgs lists an image instruction's operands. Its coordinates need not be
// in adjacent registers, unless there are many.
func (s *Selector) imageArgs(image, sampler, data mir.Operand, address []mir.Operand) []mir.Operand {
	args := append(s.Room(3+len(address)), image, sampler, data)
	for i, o := range address {
		if i == s.Target.MaxAddresses-1 {
			return append(args, s.Tuple(mir.VGPR, address[i:]...))
		}
		args = append(args, s.Vector(o))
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
func (s *Selector) readImage(v *ir.Value, op *isa.Op, mask uint8, image, sampler mir.Operand, address []mir.Operand) []mir.Operand {
	if v.Tex&ir.TexResidency != 0 {
		return s.residency(v, op, 1, image, sampler, address)
	}
	mask = max(mask, 1)
	in, packed := s.finishAccess(v, op, bits.OnesCount8(mask), s.imageArgs(image, sampler, mir.Operand{}, address)...)
	in.Components, in.Dim = mask, imageDim(v)
	if v.Sampler == nil {
		in.Flags |= mir.FlagUnorm
	}
	words := s.Room(4)[:4]
	for i := range words {
		if mask>>i&1 != 0 {
			words[i], packed = packed[0], packed[1:]
		}
	}
	return words[:max(int(v.Type.Comps), bits.Len8(mask))]
}

func (s *Selector) sample(v *ir.Value, image mir.Operand) []mir.Operand {
	sampler := s.descriptor(v.Sampler, v.TexArg(ir.TexSampler), true)
	mode, lod := isa.SampleImplicit, v.TexArg(ir.TexLod)
	address := s.texArgs(v, ir.TexBias, ir.TexCompare, ir.TexDdx, ir.TexDdy, ir.TexCoord)
	switch {
	case lod != nil && !lod.Is(0):
		mode, address = isa.SampleLevel, append(address, s.Word(lod))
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
	if offsets := s.packOffsets(s.texArgs(v, ir.TexOffset)); offsets != mir.Word(0) {
		mode, address = mode+isa.SampleOffset, append([]mir.Operand{offsets}, address...)
	}
	switch {
	case v.Tex&ir.TexMinLod != 0 && (lod != nil || v.Op == ir.OpGather), v.Op == ir.OpGather && v.Tex&(ir.TexBias|ir.TexDdx) != 0:
		panic(emit.Unsupported(v))
	case v.Op == ir.OpGather && !s.Target.Has(isa.ImageGathers[mode]):
		panic(fault.Unsupported.Errorf("a gather with a level and an offset, on %s", s.Target.Name))
	case v.Op == ir.OpQueryLod:
		return s.readImage(v, isa.ImageGetLod, v.UsedComponents(), image, sampler, address)
	case v.Op == ir.OpSample:
		return s.readImage(v, isa.ImageSamples[mode], v.UsedComponents(), image, sampler, address)
	}
	if v.Tex&ir.TexResidency != 0 {
		return s.residency(v, isa.ImageGathers[mode], 4, image, sampler, address)
	}
	// A gather's mask picks the channel; it always returns four texels.
	in, texels := s.finishAccess(v, isa.ImageGathers[mode], 4, s.imageArgs(image, sampler, mir.Operand{}, address)...)
	in.Components, in.Dim = 1<<v.Imm, imageDim(v)
	return texels
}

// residency reads n words and the one that follows them, which the hardware
// only writes on a miss.
func (s *Selector) residency(v *ir.Value, op *isa.Op, n int, image, sampler mir.Operand, address []mir.Operand) []mir.Operand {
	cleared := s.FreshTuple(mir.VGPR, append(make([]mir.Operand, n), mir.Word(0))...)
	result := s.Define(op, cleared.Class, s.imageArgs(image, sampler, cleared, address)...)
	in := s.Last()
	in.Components, in.Dim, in.Flags = 1, imageDim(v), mir.FlagTFE|mir.FlagTied
	if v.Sampler == nil {
		in.Flags |= mir.FlagUnorm
	}
	return s.Split(result)[n:]
}

// bufferResidency is residency for a texel buffer.
func (s *Selector) bufferResidency(v *ir.Value, buffer mir.Operand) []mir.Operand {
	index, cleared := s.Vector(s.Word(v.TexArg(ir.TexCoord))), s.FreshTuple(mir.VGPR, mir.Operand{}, mir.Word(0))
	result := s.Define(isa.BufferLoadFormat[4], cleared.Class, buffer, index, mir.Word(0), cleared)
	s.Last().Flags = mir.FlagIdxen | mir.FlagTFE | mir.FlagTied
	return s.Split(result)[1:]
}

// packOffsets puts six bits of each offset in a byte.
func (s *Selector) packOffsets(offsets []mir.Operand) mir.Operand {
	packed, known := mir.Word(0), uint32(0)
	for i, o := range offsets {
		if o.IsConst() {
			known |= uint32(o.Value) & 63 << (8 * i)
		} else {
			packed = s.VALU(isa.VLshlOrB32, s.Binary(ir.OpIAnd, mir.Word(63), o), mir.Word(uint32(8*i)), packed)
		}
	}
	return s.Add(packed, known)
}

func (s *Selector) texelBuffer(v *ir.Value, buffer mir.Operand) []mir.Operand {
	var op *isa.Op
	var data mir.Operand
	size := 0
	switch v.Op {
	case ir.OpImageSize:
		return s.One(s.Split(buffer)[isa.BufferSizeWord])
	case ir.OpImageLoad:
		size = max(bits.Len8(v.UsedComponents()), 1)
		op = isa.BufferLoadFormat[4*size]
	case ir.OpImageStore:
		data = s.Tuple(mir.VGPR, s.Words(v.Data())...)
		op = isa.BufferStoreFormat[4*int(data.Size)]
	case ir.OpImageAtomic:
		op, data = isa.BufferOps.Atomic[v.Imm][int(v.Type.Bytes())], s.FreshTuple(mir.VGPR, s.Words(v.Data())...)
		size = atomicResult(v, op, data)
	default:
		panic(emit.Unsupported(v))
	}
	in, result := s.finishAccess(v, op, size, buffer, s.Vector(s.Word(v.TexArg(ir.TexCoord))), mir.Word(0), data)
	in.Flags |= mir.FlagIdxen
	return append(result, make([]mir.Operand, emit.Dwords(v.Type)-len(result))...)
}
