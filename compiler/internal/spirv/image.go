package spirv

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// An imageOp collects the operands of an image operation.
type imageOp struct {
	handle
	args    [16]*ir.Value // by the bit of ir.TexArgs
	offsets []value       // of a gather that has one for each texel
}

func (o *imageOp) arg(arg ir.TexArgs) **ir.Value { return &o.args[bits.TrailingZeros16(uint16(arg))] }

func (o *imageOp) set(arg ir.TexArgs, v *ir.Value) { *o.arg(arg) = v }

func (o *imageOp) get(arg ir.TexArgs) *ir.Value { return *o.arg(arg) }

func (t *table) newImageOp(h handle, sampled bool) *imageOp {
	if h.image == nil || sampled && (h.sampler == nil || h.image.Dim == ir.DimBuffer) {
		panic(t.invalid("no image, or no sampler"))
	}
	if !sampled {
		h.sampler, h.samplerIndex = nil, nil
	}
	o := &imageOp{handle: h}
	o.set(ir.TexImage, h.imageIndex)
	o.set(ir.TexSampler, h.samplerIndex)
	return o
}

func (o *imageOp) emit(t *table, op ir.Op, result ir.Type, imm uint64) *ir.Value {
	attr := ir.Attr{Imm: imm, Res: o.image, Sampler: o.sampler, Access: o.access}
	switch {
	case op.Info().Flags&(ir.Reads|ir.Writes) == 0:
		attr.Access &= ir.NonUniform
	case op != ir.OpImageLoad || o.access&ir.Volatile != 0:
		attr.Access &^= ir.Reorder
	case o.image.Kind != ir.StorageImage:
		attr.Access |= ir.Reorder
	}
	if o.imageIndex.IsConst() && (o.sampler == nil || o.samplerIndex.IsConst()) {
		attr.Access &^= ir.NonUniform
	}
	args := make([]*ir.Value, 0, 8)
	for bit, a := range o.args {
		if a != nil {
			attr.Tex, args = attr.Tex|1<<bit, append(args, a)
		}
	}
	return t.Emit(op, result, attr, args...)
}

// texOperand returns the first n components of operand i, in 32 bits.
func (t *table) texOperand(i int, kind ir.Kind, n int) *ir.Value {
	return t.resize(kind, 32, t.leading(t.ssa(i), n))
}

// coordinates returns the number of axes and layers of an image.
func coordinates(image *ir.Resource) int {
	if image.Arrayed {
		return image.Dim.Axes() + 1
	}
	return image.Dim.Axes()
}

// imageOperands reads the optional operands, whose mask is operand i.
func (t *table) imageOperands(o *imageOp, i int) {
	if i >= len(t.in.Operands) {
		return
	}
	axes, lodKind := o.image.Dim.Axes(), ir.Int
	if o.sampler != nil {
		lodKind = ir.Float
	}
	take := func(arg ir.TexArgs, kind ir.Kind, n int) {
		i++
		o.set(arg, t.texOperand(i, kind, n))
	}
	for mask := spv.ImageOperands(t.in.word(i)); mask != 0; mask &= mask - 1 {
		switch operand := mask & -mask; operand {
		case spv.ImageOperandsBias:
			take(ir.TexBias, ir.Float, 1)
		case spv.ImageOperandsLod:
			take(ir.TexLod, lodKind, 1)
		case spv.ImageOperandsGrad:
			take(ir.TexDdx, ir.Float, axes)
			take(ir.TexDdy, ir.Float, axes)
		case spv.ImageOperandsConstOffset, spv.ImageOperandsOffset:
			take(ir.TexOffset, ir.Int, axes)
		case spv.ImageOperandsSample:
			take(ir.TexSample, ir.Int, 1)
		case spv.ImageOperandsMinLod:
			take(ir.TexMinLod, ir.Float, 1)
		case spv.ImageOperandsConstOffsets, spv.ImageOperandsOffsets:
			i++
			o.offsets = t.arg(i).parts
			if len(o.offsets) != 4 {
				panic(t.invalid("want four offsets"))
			}
		case spv.ImageOperandsMakeTexelAvailable, spv.ImageOperandsMakeTexelVisible:
			i++
			o.access |= ir.Coherent
		case spv.ImageOperandsVolatileTexel:
			o.access |= ir.Volatile
		case spv.ImageOperandsNonPrivateTexel, spv.ImageOperandsSignExtend, spv.ImageOperandsZeroExtend, spv.ImageOperandsNontemporal:
		default:
			panic(fault.Unsupported.Errorf("image operand %#x", uint32(operand)))
		}
	}
}

// imageRead translates the image instructions that have a result.
func (t *table) imageRead() *ir.Value {
	result := ir.Word.Vector(int(t.numericResult().Comps))
	var v *ir.Value
	switch op := t.in.Op; op {
	case spv.OpImageFetch, spv.OpImageRead:
		o := t.texelOp(t.handle(0), 1)
		t.imageOperands(o, 2)
		v = o.emit(t, ir.OpImageLoad, result, 0)
	case spv.OpImageGather, spv.OpImageDrefGather:
		v = t.gather()
	case spv.OpImageQuerySize, spv.OpImageQuerySizeLod:
		o := t.newImageOp(t.handle(0), false)
		if op == spv.OpImageQuerySizeLod {
			o.set(ir.TexLod, t.word(1))
		}
		v = o.emit(t, ir.OpImageSize, result, 0)
	case spv.OpImageQueryLod:
		t.requireStage(ir.Fragment)
		o := t.newImageOp(t.handle(0), true)
		o.set(ir.TexCoord, t.texOperand(1, ir.Float, o.image.Dim.Axes()))
		v = o.emit(t, ir.OpQueryLod, ir.Word.Vector(2), 0)
	case spv.OpImageQueryLevels:
		v = t.newImageOp(t.handle(0), false).emit(t, ir.OpImageLevels, ir.Word, 0)
	case spv.OpImageQuerySamples:
		v = t.newImageOp(t.handle(0), false).emit(t, ir.OpImageSamples, ir.Word, 0)
	case spv.OpImageQueryFormat, spv.OpImageQueryOrder:
		panic(t.in.unsupported())
	default:
		v = t.sample()
	}
	return t.resize(t.resultType().kind, t.numericResult().Bits, v)
}

func (t *table) sample() *ir.Value {
	// The eight sampling opcodes count in binary: explicit level, comparison, projection.
	variant := t.in.Op - spv.OpImageSampleImplicitLod
	o := t.newImageOp(t.handle(0), true)
	n, result, next := coordinates(o.image), ir.Word.Vector(4), 2
	o.set(ir.TexCoord, t.texOperand(1, ir.Float, n))
	if variant&2 != 0 {
		o.set(ir.TexCompare, t.texOperand(2, ir.Float, 1))
		result, next = ir.Word, 3
	}
	if variant&4 != 0 {
		scale := t.alu(ir.OpFRcp, t.convert(ir.OpF2F, 32, t.extract(t.ssa(1), n)))
		for _, arg := range []ir.TexArgs{ir.TexCoord, ir.TexCompare} {
			if v := o.get(arg); v != nil {
				o.set(arg, t.mul(v, scale))
			}
		}
	}
	t.imageOperands(o, next)
	if t.Shader.Stage != ir.Fragment && o.get(ir.TexLod) == nil && o.get(ir.TexDdx) == nil {
		if o.get(ir.TexBias) != nil || o.get(ir.TexMinLod) != nil {
			panic(t.invalid("a bias or minimum level outside a fragment shader"))
		}
		o.set(ir.TexLod, t.uint32(0))
	}
	return o.emit(t, ir.OpSample, result, 0)
}

func (t *table) gather() *ir.Value {
	o, component := t.newImageOp(t.handle(0), true), uint64(0)
	o.set(ir.TexCoord, t.texOperand(1, ir.Float, coordinates(o.image)))
	if t.in.Op == spv.OpImageDrefGather {
		o.set(ir.TexCompare, t.texOperand(2, ir.Float, 1))
	} else {
		component = uint64(t.literal(2) & 3)
	}
	t.imageOperands(o, 3)
	if o.get(ir.TexLod) != nil || o.get(ir.TexBias) != nil {
		panic(fault.Unsupported.Errorf("a gather with a level or a bias"))
	}
	if o.offsets == nil {
		return o.emit(t, ir.OpGather, ir.Word.Vector(4), component)
	}
	// The texel at an offset itself is the last of the four that are gathered.
	return t.vector(4, func(c int) *ir.Value {
		o.set(ir.TexOffset, t.convert(ir.OpI2I, 32, t.leading(t.numeric(o.offsets[c]), 2)))
		return t.extract(o.emit(t, ir.OpGather, ir.Word.Vector(4), component), 3)
	})
}

// texelOp starts an operation on the texel whose coordinates are operand i.
func (t *table) texelOp(h handle, i int) *imageOp {
	o := t.newImageOp(h, false)
	n := coordinates(o.image)
	if o.image.Dim == ir.DimCube {
		n = 3
	}
	if !h.subpass {
		o.set(ir.TexCoord, t.texOperand(i, ir.Int, n))
		return o
	}
	t.requireStage(ir.Fragment)
	pixel := t.alu(ir.OpIAdd, t.convert(ir.OpF2I, 32, t.sysvals(ir.FragCoordX, 2)), t.texOperand(i, ir.Int, 2))
	o.set(ir.TexCoord, t.vec(t.extract(pixel, 0), t.extract(pixel, 1), t.Sysval(ir.FragLayer)))
	return o
}

func (t *table) imageWrite() {
	o := t.texelOp(t.handle(0), 1)
	o.set(ir.TexData, t.resize(t.arg(2).typ.kind, 32, t.ssa(2)))
	t.imageOperands(o, 3)
	o.emit(t, ir.OpImageStore, ir.Void, 0)
}

// handle returns operand i, an image or a sampler.
func (t *table) handle(i int) handle {
	v := t.arg(i)
	if v.handle == nil {
		panic(t.invalid("operand %d is not an image or a sampler", i))
	}
	h := *v.handle
	if v.nonUniform {
		h.access |= ir.NonUniform
	}
	return h
}

// pairImage joins an image to a sampler, or takes it from one.
func (t *table) pairImage() *handle {
	h, sampler := t.handle(0), handle{}
	if t.in.Op == spv.OpSampledImage {
		sampler = t.handle(1)
	}
	h.sampler, h.samplerIndex, h.access = sampler.sampler, sampler.samplerIndex, h.access|sampler.access&ir.NonUniform
	return &h
}
