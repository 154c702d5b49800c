// Package image translates the instructions that sample, read, write and query images.
package image

import (
	"math/bits"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/value"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// An imageOp collects the operands of an image operation.
type imageOp struct {
	value.Handle
	args    [16]*ir.Value // by the bit of ir.TexArgs
	offsets []value.Value // of a gather that has one for each texel
}

func (o *imageOp) arg(arg ir.TexArgs) **ir.Value { return &o.args[bits.TrailingZeros16(uint16(arg))] }

func (o *imageOp) set(arg ir.TexArgs, v *ir.Value) { *o.arg(arg) = v }

func (o *imageOp) get(arg ir.TexArgs) *ir.Value { return *o.arg(arg) }

func newImageOp(t *value.Table, h value.Handle, sampled bool) *imageOp {
	if h.Image == nil || sampled && (h.Sampler == nil || h.Image.Dim == ir.DimBuffer) {
		panic(t.Invalid("no image, or no sampler"))
	}
	if sampled && t.ResultType().SSA.Bits == 64 {
		panic(fault.Unsupported.Errorf("filtering of 64-bit texels"))
	}
	if !sampled {
		h.Sampler, h.SamplerIndex = nil, nil
	}
	o := &imageOp{Handle: h}
	o.set(ir.TexImage, h.ImageIndex)
	o.set(ir.TexSampler, h.SamplerIndex)
	return o
}

func (o *imageOp) emit(t *value.Table, op ir.Op, result ir.Type, imm uint64) *ir.Value {
	attr := ir.Attr{Imm: imm, Res: o.Image, Sampler: o.Sampler, Access: o.Access}
	switch {
	case op.Info().Flags&(ir.Reads|ir.Writes) == 0:
		attr.Access &= ir.NonUniform
	case op != ir.OpImageLoad || o.Access&ir.Volatile != 0:
		attr.Access &^= ir.Reorder
	case o.Image.Kind != ir.StorageImage:
		attr.Access |= ir.Reorder
	}
	if o.ImageIndex.IsConst() && (o.Sampler == nil || o.SamplerIndex.IsConst()) {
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
func texOperand(t *value.Table, i int, kind ir.Kind, n int) *ir.Value {
	return t.Resize(kind, 32, t.Leading(t.SSA(i), n))
}

// coordinates returns the number of axes and layers of an image.
func coordinates(image *ir.Resource) int {
	if image.Arrayed {
		return image.Dim.Axes() + 1
	}
	return image.Dim.Axes()
}

// imageOperands reads the optional operands, whose mask is operand i.
func imageOperands(t *value.Table, o *imageOp, i int) {
	if i >= len(t.In.Operands) {
		return
	}
	axes, lodKind := o.Image.Dim.Axes(), ir.Int
	if o.Sampler != nil {
		lodKind = ir.Float
	}
	take := func(arg ir.TexArgs, kind ir.Kind, n int) {
		i++
		o.set(arg, texOperand(t, i, kind, n))
	}
	for mask := spv.ImageOperands(t.In.Word(i)); mask != 0; mask &= mask - 1 {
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
			o.offsets = t.Arg(i).Parts
			if len(o.offsets) != 4 {
				panic(t.Invalid("want four offsets"))
			}
		case spv.ImageOperandsMakeTexelAvailable, spv.ImageOperandsMakeTexelVisible:
			i++
			o.Access |= ir.Coherent
		case spv.ImageOperandsVolatileTexel:
			o.Access |= ir.Volatile
		case spv.ImageOperandsNonPrivateTexel, spv.ImageOperandsSignExtend, spv.ImageOperandsZeroExtend, spv.ImageOperandsNontemporal:
		default:
			panic(fault.Unsupported.Errorf("image operand %#x", uint32(operand)))
		}
	}
}

// Read translates the image instructions that have a result.
func Read(t *value.Table) *ir.Value {
	result := ir.Word.Vector(int(t.NumericResult().Comps))
	var v *ir.Value
	switch op := t.In.Op; op {
	case spv.OpImageFetch, spv.OpImageRead:
		o := texelOp(t, handle(t, 0), 1)
		imageOperands(t, o, 2)
		if t.NumericResult().Bits == 64 {
			return t.Leading(wideTexel(t, o.emit(t, ir.OpImageLoad, ir.Word.Vector(4), 0)), int(result.Comps))
		}
		v = o.emit(t, ir.OpImageLoad, result, 0)
	case spv.OpImageGather, spv.OpImageDrefGather:
		v = gather(t)
	case spv.OpImageQuerySize, spv.OpImageQuerySizeLod:
		o := newImageOp(t, handle(t, 0), false)
		if op == spv.OpImageQuerySizeLod {
			o.set(ir.TexLod, t.Int32(1))
		}
		v = o.emit(t, ir.OpImageSize, result, 0)
	case spv.OpImageQueryLod:
		t.RequireQuads()
		o := newImageOp(t, handle(t, 0), true)
		o.set(ir.TexCoord, texOperand(t, 1, ir.Float, o.Image.Dim.Axes()))
		v = o.emit(t, ir.OpQueryLod, ir.Word.Vector(2), 0)
	case spv.OpImageQueryLevels:
		v = newImageOp(t, handle(t, 0), false).emit(t, ir.OpImageLevels, ir.Word, 0)
	case spv.OpImageQuerySamples:
		v = newImageOp(t, handle(t, 0), false).emit(t, ir.OpImageSamples, ir.Word, 0)
	case spv.OpImageQueryFormat, spv.OpImageQueryOrder:
		panic(t.In.Unsupported())
	default:
		v = sample(t)
	}
	return t.Resize(t.ResultType().Kind, t.NumericResult().Bits, v)
}

func sample(t *value.Table) *ir.Value {
	// The eight sampling opcodes count in binary: explicit level, comparison, projection.
	variant := t.In.Op - spv.OpImageSampleImplicitLod
	o := newImageOp(t, handle(t, 0), true)
	n, result, next := coordinates(o.Image), ir.Word.Vector(4), 2
	o.set(ir.TexCoord, texOperand(t, 1, ir.Float, n))
	if variant&2 != 0 {
		o.set(ir.TexCompare, texOperand(t, 2, ir.Float, 1))
		result, next = ir.Word, 3
	}
	if variant&4 != 0 {
		scale := t.ALU(ir.OpFRcp, t.Convert(ir.OpF2F, 32, t.Extract(t.SSA(1), n)))
		for _, arg := range []ir.TexArgs{ir.TexCoord, ir.TexCompare} {
			if v := o.get(arg); v != nil {
				o.set(arg, t.Mul(v, scale))
			}
		}
	}
	imageOperands(t, o, next)
	if !t.HasQuads && o.get(ir.TexLod) == nil && o.get(ir.TexDdx) == nil {
		if o.get(ir.TexBias) != nil || o.get(ir.TexMinLod) != nil {
			panic(t.Invalid("a bias or minimum level without derivatives"))
		}
		o.set(ir.TexLod, t.Word(0))
	}
	return o.emit(t, ir.OpSample, result, 0)
}

func gather(t *value.Table) *ir.Value {
	o, component := newImageOp(t, handle(t, 0), true), uint64(0)
	o.set(ir.TexCoord, texOperand(t, 1, ir.Float, coordinates(o.Image)))
	if t.In.Op == spv.OpImageDrefGather {
		o.set(ir.TexCompare, texOperand(t, 2, ir.Float, 1))
	} else {
		component = uint64(t.Literal(2) & 3)
	}
	imageOperands(t, o, 3)
	if o.get(ir.TexLod) != nil || o.get(ir.TexBias) != nil {
		panic(fault.Unsupported.Errorf("a gather with a level or a bias"))
	}
	if o.offsets == nil {
		return o.emit(t, ir.OpGather, ir.Word.Vector(4), component)
	}
	// The texel at an offset itself is the last of the four that are gathered.
	return t.Vector(4, func(c int) *ir.Value {
		o.set(ir.TexOffset, t.Convert(ir.OpI2I, 32, t.Leading(t.Numeric(o.offsets[c]), 2)))
		return t.Extract(o.emit(t, ir.OpGather, ir.Word.Vector(4), component), 3)
	})
}

// texelOp starts an operation on the texel whose coordinates are operand i.
func texelOp(t *value.Table, h value.Handle, i int) *imageOp {
	o := newImageOp(t, h, false)
	n := coordinates(o.Image)
	if o.Image.Dim == ir.DimCube {
		n = 3
	}
	if !h.Subpass {
		o.set(ir.TexCoord, texOperand(t, i, ir.Int, n))
		return o
	}
	t.RequireStage(ir.Fragment)
	pixel := t.ALU(ir.OpIAdd, t.Convert(ir.OpF2I, 32, t.Sysvals(ir.FragCoordX, 2)), texOperand(t, i, ir.Int, 2))
	o.set(ir.TexCoord, t.Vec(t.Extract(pixel, 0), t.Extract(pixel, 1), t.Sysval(ir.FragLayer)))
	return o
}

// Write translates an OpImageWrite.
func Write(t *value.Table) {
	o := texelOp(t, handle(t, 0), 1)
	o.set(ir.TexData, texelWords(t, o.Image, t.AsFloats(t.Arg(2))))
	imageOperands(t, o, 3)
	o.emit(t, ir.OpImageStore, ir.Void, 0)
}

// handle returns operand i, an image or a sampler.
func handle(t *value.Table, i int) value.Handle {
	v := t.Arg(i)
	if v.Handle == nil {
		panic(t.Invalid("operand %d is not an image or a sampler", i))
	}
	h := *v.Handle
	if v.NonUniform {
		h.Access |= ir.NonUniform
	}
	return h
}

// Pair joins an image to a sampler, or takes it from one.
func Pair(t *value.Table) *value.Handle {
	h, sampler := handle(t, 0), value.Handle{}
	if t.In.Op == spv.OpSampledImage {
		sampler = handle(t, 1)
	}
	h.Sampler, h.SamplerIndex, h.Access = sampler.Sampler, sampler.SamplerIndex, h.Access|sampler.Access&ir.NonUniform
	return &h
}
