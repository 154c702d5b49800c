package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

var vertexSysvals = map[spv.BuiltIn]ir.Sysval{
	spv.BuiltInVertexIndex: ir.VertexIndex, spv.BuiltInInstanceIndex: ir.InstanceIndex,
	spv.BuiltInBaseVertex: ir.BaseVertex, spv.BuiltInBaseInstance: ir.BaseInstance, spv.BuiltInDrawIndex: ir.DrawIndex,
}

// builtInInput reads a built-in.
func (r *inputs) builtInInput(in varying) *ir.Value {
	var v *ir.Value
	switch stage := r.Shader.Stage; {
	case in.builtIn == spv.BuiltInViewIndex && stage != ir.Compute:
		v = r.viewIndex()
	case in.builtIn == spv.BuiltInDeviceIndex:
		v = r.uint32(0)
	case stage == ir.Fragment:
		v = r.fragmentBuiltIn(in)
	case in.builtIn == spv.BuiltInDrawIndex && (stage == ir.Task || stage == ir.Mesh):
		v = r.Sysval(ir.DrawIndex)
	case stage.HasWorkgroups():
		v = r.computeBuiltIn(in.builtIn)
	case stage != ir.Vertex:
		v = r.primitiveBuiltIn(in.builtIn)
	default:
		if s, ok := vertexSysvals[in.builtIn]; ok {
			v = r.Sysval(s)
		}
	}
	if v == nil {
		return r.subgroupBuiltIn(in.builtIn)
	}
	return v
}

// viewIndex is zero where there is one view, and there is one device.
func (r *inputs) viewIndex() *ir.Value {
	if !r.loose && !r.state.Multiview || r.viewIsDevice {
		return r.uint32(0)
	}
	return r.Sysval(ir.ViewIndex)
}

func (r *inputs) primitiveBuiltIn(b spv.BuiltIn) *ir.Value {
	switch b {
	case spv.BuiltInPrimitiveId:
		return r.Sysval(ir.PrimitiveID)
	case spv.BuiltInInvocationId:
		return r.Sysval(ir.InvocationID)
	case spv.BuiltInPatchVertices:
		return r.Sysval(ir.PatchVertices)
	case spv.BuiltInTessCoord:
		u, v, w := r.Sysval(ir.TessCoordU), r.Sysval(ir.TessCoordV), r.uint32(0)
		if !r.rectangular {
			w = r.thirdWeight(u, v)
		}
		return r.vec(u, v, w)
	}
	return nil
}

// thirdWeight completes two barycentric coordinates.
func (r *inputs) thirdWeight(u, v *ir.Value) *ir.Value {
	return r.add(r.Float(ir.Word, 1), r.alu(ir.OpFNeg, r.add(u, v)))
}

func (r *inputs) computeBuiltIn(b spv.BuiltIn) *ir.Value {
	s := r.Shader
	waves := (s.Invocations() + s.WaveSize - 1) / s.WaveSize
	size := func(c int) *ir.Value { return r.uint32(s.Workgroup[c]) }
	localID := func(c int) *ir.Value {
		if s.Workgroup[c] == 1 {
			return r.uint32(0)
		}
		return r.Sysval(ir.LocalIDX + ir.Sysval(c))
	}
	switch b {
	case spv.BuiltInWorkgroupSize:
		return r.vector(3, size)
	case spv.BuiltInWorkgroupId:
		return r.sysvals(ir.WorkgroupIDX, 3)
	case spv.BuiltInNumWorkgroups:
		return r.sysvals(ir.NumWorkgroupsX, 3)
	case spv.BuiltInLocalInvocationId:
		return r.vector(3, localID)
	case spv.BuiltInGlobalInvocationId:
		return r.alu(ir.OpIAdd, r.alu(ir.OpIMul, r.sysvals(ir.WorkgroupIDX, 3), r.vector(3, size)), r.vector(3, localID))
	case spv.BuiltInLocalInvocationIndex:
		if int(s.Workgroup[0]) == s.Invocations() {
			return localID(0)
		}
		return r.alu(ir.OpIAdd, r.with(ir.OpIMul, r.computeBuiltIn(spv.BuiltInSubgroupId), int64(s.WaveSize)), r.laneID())
	case spv.BuiltInNumSubgroups:
		return r.uint32(uint32(waves))
	case spv.BuiltInSubgroupId:
		if waves == 1 {
			return r.uint32(0)
		}
		return r.Sysval(ir.SubgroupID)
	}
	return nil
}
