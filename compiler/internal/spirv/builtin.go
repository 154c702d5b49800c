package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// The hardware passes some built-ins to a fragment shader as it does other
// inputs. Those that are outputs too keep their slots; these follow them.
const (
	slotCullDistance = ir.NumSlots
	slotPointCoord   = slotCullDistance + maxDistances
	slotPrimitiveID  = slotPointCoord + 4

	maxDistances = 8
)

var vertexSysvals = map[spv.BuiltIn]ir.Sysval{
	spv.BuiltInVertexIndex: ir.VertexIndex, spv.BuiltInInstanceIndex: ir.InstanceIndex,
	spv.BuiltInBaseVertex: ir.BaseVertex, spv.BuiltInBaseInstance: ir.BaseInstance, spv.BuiltInDrawIndex: ir.DrawIndex,
}

// sysvals returns n consecutive system values as a vector.
func (t *translator) sysvals(first ir.Sysval, n int) *ir.Value {
	return t.vector(n, func(c int) *ir.Value { return t.b.Sysval(first + ir.Sysval(c)) })
}

// builtInInput reads a built-in.
func (t *translator) builtInInput(in varying) *ir.Value {
	var v *ir.Value
	switch stage := t.options.Stage; {
	case in.builtIn == spv.BuiltInViewIndex && stage != ir.Compute:
		v = t.viewIndex()
	case in.builtIn == spv.BuiltInDeviceIndex:
		v = t.uint32(0)
	case stage == ir.Fragment:
		v = t.fragmentBuiltIn(in)
	case in.builtIn == spv.BuiltInDrawIndex && (stage == ir.Task || stage == ir.Mesh):
		v = t.b.Sysval(ir.DrawIndex)
	case stage.HasWorkgroups():
		v = t.computeBuiltIn(in.builtIn)
	case stage != ir.Vertex:
		v = t.primitiveBuiltIn(in.builtIn)
	default:
		if s, ok := vertexSysvals[in.builtIn]; ok {
			v = t.b.Sysval(s)
		}
	}
	if v == nil {
		return t.subgroupBuiltIn(in.builtIn)
	}
	return v
}

// viewIndex is zero where there is one view, and there is one device.
func (t *translator) viewIndex() *ir.Value {
	if t.options.Pipeline != nil && !t.state.Multiview || t.options.ViewIsDevice {
		return t.uint32(0)
	}
	return t.b.Sysval(ir.ViewIndex)
}

func (t *translator) primitiveBuiltIn(b spv.BuiltIn) *ir.Value {
	switch b {
	case spv.BuiltInPrimitiveId:
		return t.b.Sysval(ir.PrimitiveID)
	case spv.BuiltInInvocationId:
		return t.b.Sysval(ir.InvocationID)
	case spv.BuiltInPatchVertices:
		return t.b.Sysval(ir.PatchVertices)
	case spv.BuiltInTessCoord:
		u, v, w := t.b.Sysval(ir.TessCoordU), t.b.Sysval(ir.TessCoordV), t.uint32(0)
		if !t.rectangular {
			w = t.thirdWeight(u, v)
		}
		return t.vec(u, v, w)
	}
	return nil
}

// thirdWeight completes two barycentric coordinates.
func (t *translator) thirdWeight(u, v *ir.Value) *ir.Value {
	return t.add(t.b.Float(ir.Word, 1), t.alu(ir.OpFNeg, t.add(u, v)))
}

func (t *translator) computeBuiltIn(b spv.BuiltIn) *ir.Value {
	s := t.shader
	waves := (s.Invocations() + s.WaveSize - 1) / s.WaveSize
	size := func(c int) *ir.Value { return t.uint32(s.Workgroup[c]) }
	localID := func(c int) *ir.Value {
		if s.Workgroup[c] == 1 {
			return t.uint32(0)
		}
		return t.b.Sysval(ir.LocalIDX + ir.Sysval(c))
	}
	switch b {
	case spv.BuiltInWorkgroupSize:
		return t.vector(3, size)
	case spv.BuiltInWorkgroupId:
		return t.sysvals(ir.WorkgroupIDX, 3)
	case spv.BuiltInNumWorkgroups:
		return t.sysvals(ir.NumWorkgroupsX, 3)
	case spv.BuiltInLocalInvocationId:
		return t.vector(3, localID)
	case spv.BuiltInGlobalInvocationId:
		return t.alu(ir.OpIAdd, t.alu(ir.OpIMul, t.sysvals(ir.WorkgroupIDX, 3), t.vector(3, size)), t.vector(3, localID))
	case spv.BuiltInLocalInvocationIndex:
		if int(s.Workgroup[0]) == s.Invocations() {
			return localID(0)
		}
		return t.alu(ir.OpIAdd, t.with(ir.OpIMul, t.computeBuiltIn(spv.BuiltInSubgroupId), int64(s.WaveSize)), t.laneID())
	case spv.BuiltInNumSubgroups:
		return t.uint32(uint32(waves))
	case spv.BuiltInSubgroupId:
		if waves == 1 {
			return t.uint32(0)
		}
		return t.b.Sysval(ir.SubgroupID)
	}
	return nil
}

func (t *translator) subgroupBuiltIn(b spv.BuiltIn) *ir.Value {
	var mask *ir.Value
	switch b {
	case spv.BuiltInSubgroupSize:
		return t.uint32(uint32(t.shader.WaveSize))
	case spv.BuiltInSubgroupLocalInvocationId:
		return t.laneID()
	case spv.BuiltInSubgroupEqMask:
		mask = t.lanesFrom(1)
	case spv.BuiltInSubgroupGeMask:
		mask = t.lanesFrom(-1)
	case spv.BuiltInSubgroupGtMask:
		mask = t.lanesFrom(-2)
	case spv.BuiltInSubgroupLeMask:
		mask = t.not(t.lanesFrom(-2))
	case spv.BuiltInSubgroupLtMask:
		mask = t.not(t.lanesFrom(-1))
	default:
		panic(fault.Unsupported.Errorf("built-in input %s in stage %s", b, t.options.Stage))
	}
	words := t.split(t.bitcast(mask, 32))
	for len(words) < 4 {
		words = append(words, t.uint32(0))
	}
	return t.vec(words...)
}
