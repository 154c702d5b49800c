package opt

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// lowerImages does the parts of addressing an image that the hardware leaves to
// the shader: rounding the layer, projecting a direction on a cube's face, and
// adding the offset of a fetch.
//
//	sample(u, v, layer)    becomes    sample(u, v, round(layer))
func lowerImages(c *context) bool {
	return c.rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !v.Has(ir.Image) || v.Tex&ir.TexFaces != 0 {
			return nil
		}
		isCube, hasLayer := v.Sampler != nil && v.Res.Dim == ir.DimCube, v.Sampler != nil && v.Res.Arrayed && v.Op != ir.OpQueryLod
		offsetFetch := v.Op == ir.OpImageLoad && v.Tex&ir.TexOffset != 0
		if !isCube && !hasLayer && !offsetFetch {
			return nil
		}
		attr, args, coord := v.Attr, slices.Clone(v.Args), b.Split(v.TexArg(ir.TexCoord))
		if hasLayer {
			coord[len(coord)-1] = b.ALU(ir.OpFRound, coord[len(coord)-1])
		}
		if isCube {
			coord = projectOnCube(b, v, args, coord)
			attr.Tex |= ir.TexFaces
		}
		if offsetFetch {
			for i, offset := range b.Split(v.TexArg(ir.TexOffset)) {
				coord[i] = b.ALU(ir.OpIAdd, coord[i], offset)
			}
			at := v.Tex.Index(ir.TexOffset)
			args, attr.Tex = slices.Delete(args, at, at+1), attr.Tex&^ir.TexOffset
		}
		args[v.Tex.Index(ir.TexCoord)] = b.Vec(coord...)
		return b.Emit(v.Op, v.Type, attr, args...)
	})
}

// projectOnCube returns the hardware's coordinates for a direction and perhaps
// a layer, and converts the derivatives in args.
func projectOnCube(b *ir.Builder, v *ir.Value, args, coord []*ir.Value) []*ir.Value {
	number := func(x float64) *ir.Value { return b.Float(ir.Word, x) }
	dir := coord[:3]
	face, major := b.ALU(ir.OpCubeFace, dir...), b.ALU(ir.OpCubeMajor, dir...)
	scale := b.ALU(ir.OpFRcp, b.ALU(ir.OpFAbs, major))
	s, t := b.ALU(ir.OpCubeS, dir...), b.ALU(ir.OpCubeT, dir...)
	for _, arg := range []ir.TexArgs{ir.TexDdx, ir.TexDdy} {
		if d := v.TexArg(arg); d != nil {
			// The quotient rule for s * scale, where scale is 1 / (2 * |m|).
			ds, dt, dm := onFace(b, face, major, b.Split(d))
			shrink := b.ALU(ir.OpFMul, dm, b.ALU(ir.OpFMul, scale, number(-2)))
			args[v.Tex.Index(arg)] = b.Vec(
				b.ALU(ir.OpFMul, b.ALU(ir.OpFFma, s, shrink, ds), scale),
				b.ALU(ir.OpFMul, b.ALU(ir.OpFFma, t, shrink, dt), scale))
		}
	}
	if len(coord) == 4 {
		// A negative layer would select another face.
		face = b.ALU(ir.OpFFma, b.ALU(ir.OpFMax, coord[3], number(0)), number(8), face)
	}
	return []*ir.Value{b.ALU(ir.OpFFma, s, scale, number(1.5)), b.ALU(ir.OpFFma, t, scale, number(1.5)), face}
}

// onFace returns a vector's components along a face's s and t, and outwards.
func onFace(b *ir.Builder, face, major *ir.Value, d []*ir.Value) (s, t, out *ir.Value) {
	isX := b.ALU(ir.OpFLt, face, b.Float(ir.Word, 2))
	isZ := b.ALU(ir.OpFGe, face, b.Float(ir.Word, 4))
	negative := b.ALU(ir.OpFLt, major, b.Float(ir.Word, 0))
	byAxis := func(x, y, z *ir.Value) *ir.Value { return b.ALU(ir.OpSelect, isX, x, b.ALU(ir.OpSelect, isZ, z, y)) }
	neg := func(x *ir.Value) *ir.Value { return b.ALU(ir.OpFNeg, x) }
	signed := func(x *ir.Value) *ir.Value { return b.ALU(ir.OpSelect, negative, neg(x), x) }
	x, y, z := d[0], d[1], d[2]
	return byAxis(neg(signed(z)), x, signed(x)), byAxis(neg(y), signed(z), neg(y)), signed(byAxis(x, y, z))
}
