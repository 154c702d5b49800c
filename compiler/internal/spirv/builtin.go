package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// The hardware passes some built-ins to a fragment shader as it does other
// inputs. Those that are outputs too keep their slots; these follow them.
const (
	slotCullDistance = ir.NumSlots
	slotPointCoord   = slotCullDistance + maxDistances
	slotPrimitiveID  = slotPointCoord + 4

	maxDistances = 8
)

var vertexSysvals = map[builtIn]ir.Sysval{
	builtInVertexIndex: ir.VertexIndex, builtInInstanceIndex: ir.InstanceIndex,
	builtInBaseVertex: ir.BaseVertex, builtInBaseInstance: ir.BaseInstance, builtInDrawIndex: ir.DrawIndex,
}

// sysvals returns n consecutive system values as a vector.
func (t *translator) sysvals(first ir.Sysval, n int) *ir.Value {
	return t.vector(n, func(c int) *ir.Value { return t.b.Sysval(first + ir.Sysval(c)) })
}

// builtInInput reads a built-in.
func (t *translator) builtInInput(in varying) *ir.Value {
	var v *ir.Value
	switch stage := t.options.Stage; {
	case in.builtIn == builtInViewIndex && stage != ir.Compute:
		v = t.viewIndex()
	case in.builtIn == builtInDeviceIndex:
		v = t.uint32(0)
	case stage == ir.Fragment:
		v = t.fragmentBuiltIn(in)
	case in.builtIn == builtInDrawIndex && (stage == ir.Task || stage == ir.Mesh):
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

func (t *translator) primitiveBuiltIn(b builtIn) *ir.Value {
	switch b {
	case builtInPrimitiveId:
		return t.b.Sysval(ir.PrimitiveID)
	case builtInInvocationId:
		return t.b.Sysval(ir.InvocationID)
	case builtInPatchVertices:
		return t.b.Sysval(ir.PatchVertices)
	case builtInTessCoord:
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

func (t *translator) computeBuiltIn(b builtIn) *ir.Value {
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
	case builtInWorkgroupSize:
		return t.vector(3, size)
	case builtInWorkgroupId:
		return t.sysvals(ir.WorkgroupIDX, 3)
	case builtInNumWorkgroups:
		return t.sysvals(ir.NumWorkgroupsX, 3)
	case builtInLocalInvocationId:
		return t.vector(3, localID)
	case builtInGlobalInvocationId:
		return t.alu(ir.OpIAdd, t.alu(ir.OpIMul, t.sysvals(ir.WorkgroupIDX, 3), t.vector(3, size)), t.vector(3, localID))
	case builtInLocalInvocationIndex:
		if int(s.Workgroup[0]) == s.Invocations() {
			return localID(0)
		}
		return t.alu(ir.OpIAdd, t.with(ir.OpIMul, t.computeBuiltIn(builtInSubgroupId), int64(s.WaveSize)), t.laneID())
	case builtInNumSubgroups:
		return t.uint32(uint32(waves))
	case builtInSubgroupId:
		if waves == 1 {
			return t.uint32(0)
		}
		return t.b.Sysval(ir.SubgroupID)
	}
	return nil
}

func (t *translator) subgroupBuiltIn(b builtIn) *ir.Value {
	var mask *ir.Value
	switch b {
	case builtInSubgroupSize:
		return t.uint32(uint32(t.shader.WaveSize))
	case builtInSubgroupLocalInvocationId:
		return t.laneID()
	case builtInSubgroupEqMask:
		mask = t.lanesFrom(1)
	case builtInSubgroupGeMask:
		mask = t.lanesFrom(-1)
	case builtInSubgroupGtMask:
		mask = t.lanesFrom(-2)
	case builtInSubgroupLeMask:
		mask = t.not(t.lanesFrom(-2))
	case builtInSubgroupLtMask:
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
