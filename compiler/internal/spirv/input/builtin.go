package input

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/subgroup"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/varying"
	"github.com/shaderstat/shaderstat/internal/spv"
)

var vertexSysvals = map[spv.BuiltIn]ir.Sysval{
	spv.BuiltInVertexIndex: ir.VertexIndex, spv.BuiltInInstanceIndex: ir.InstanceIndex,
	spv.BuiltInBaseVertex: ir.BaseVertex, spv.BuiltInBaseInstance: ir.BaseInstance, spv.BuiltInDrawIndex: ir.DrawIndex,
}

// builtInInput reads a built-in.
func (r *Reader) builtInInput(in varying.Position) *ir.Value {
	var v *ir.Value
	switch stage := r.Shader.Stage; {
	case in.BuiltIn == spv.BuiltInViewIndex && stage != ir.Compute:
		v = r.viewIndex()
	case in.BuiltIn == spv.BuiltInDeviceIndex:
		v = r.Word(0)
	case stage == ir.Fragment:
		v = r.fragmentBuiltIn(in)
	case in.BuiltIn == spv.BuiltInDrawIndex && (stage == ir.Task || stage == ir.Mesh):
		v = r.Sysval(ir.DrawIndex)
	case stage.HasWorkgroups():
		v = r.computeBuiltIn(in.BuiltIn)
	case stage != ir.Vertex:
		v = r.primitiveBuiltIn(in.BuiltIn)
	default:
		if s, ok := vertexSysvals[in.BuiltIn]; ok {
			v = r.Sysval(s)
		}
	}
	if v == nil {
		return subgroup.BuiltIn(r.Table, in.BuiltIn)
	}
	return v
}

// viewIndex is zero where there is one view, and there is one device.
func (r *Reader) viewIndex() *ir.Value {
	if !r.Loose && !r.State.Multiview || r.ViewIsDevice {
		return r.Word(0)
	}
	return r.Sysval(ir.ViewIndex)
}

func (r *Reader) primitiveBuiltIn(b spv.BuiltIn) *ir.Value {
	switch b {
	case spv.BuiltInPrimitiveId:
		return r.Rings.OfPrimitive(ir.PrimitiveID)
	case spv.BuiltInInvocationId:
		return r.Sysval(ir.InvocationID)
	case spv.BuiltInPatchVertices:
		return r.Rings.PatchVertices()
	case spv.BuiltInTessCoord:
		u, v, w := r.Sysval(ir.TessCoordU), r.Sysval(ir.TessCoordV), r.Word(0)
		if !r.Rectangular {
			w = r.thirdWeight(u, v)
		}
		return r.Vec(u, v, w)
	}
	return nil
}

// thirdWeight completes two barycentric coordinates.
func (r *Reader) thirdWeight(u, v *ir.Value) *ir.Value {
	return r.Add(r.Float(ir.Word, 1), r.ALU(ir.OpFNeg, r.Add(u, v)))
}
