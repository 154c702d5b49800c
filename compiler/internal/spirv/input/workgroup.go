package input

import (
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/subgroup"
	"github.com/shaderstat/shaderstat/internal/spv"
)

func (r *Reader) computeBuiltIn(b spv.BuiltIn) *ir.Value {
	size := func(c int) *ir.Value { return r.Word(r.Shader.Workgroup[c]) }
	switch b {
	case spv.BuiltInWorkgroupSize:
		return r.Vector(3, size)
	case spv.BuiltInWorkgroupId:
		return r.Sysvals(ir.WorkgroupIDX, 3)
	case spv.BuiltInNumWorkgroups:
		return r.Sysvals(ir.NumWorkgroupsX, 3)
	case spv.BuiltInLocalInvocationId:
		return r.localIDs()
	case spv.BuiltInGlobalInvocationId:
		return r.ALU(ir.OpIAdd, r.ALU(ir.OpIMul, r.Sysvals(ir.WorkgroupIDX, 3), r.Vector(3, size)), r.localIDs())
	case spv.BuiltInLocalInvocationIndex:
		if r.Tiled {
			x, row := r.tilePosition()
			return r.ALU(ir.OpIAdd, r.ALU(ir.OpIMul, row, size(0)), x)
		}
		return r.LaunchIndex()
	case spv.BuiltInNumSubgroups:
		return r.Word(r.waves())
	case spv.BuiltInSubgroupId:
		return r.waveID()
	}
	return nil
}

func (r *Reader) waves() uint32 {
	return uint32((r.Shader.Invocations() + r.Shader.WaveSize - 1) / r.Shader.WaveSize)
}

func (r *Reader) waveID() *ir.Value {
	if r.waves() == 1 {
		return r.Word(0)
	}
	return r.Sysval(ir.SubgroupID)
}

// launchID returns a coordinate that the hardware gives the lane.
func (r *Reader) launchID(axis int) *ir.Value {
	if r.Shader.Workgroup[axis] == 1 {
		return r.Word(0)
	}
	return r.Sysval(ir.LocalIDX + ir.Sysval(axis))
}

// LaunchIndex returns the lane's number among those of all its workgroup's waves.
func (r *Reader) LaunchIndex() *ir.Value {
	if int(r.Shader.Workgroup[0]) == r.Shader.Invocations() {
		return r.launchID(0)
	}
	return r.ALU(ir.OpIAdd, r.WithInt(ir.OpIMul, r.waveID(), int64(r.Shader.WaveSize)), subgroup.LaneID(r.Table))
}

func (r *Reader) localIDs() *ir.Value {
	if !r.Tiled {
		return r.Vector(3, r.launchID)
	}
	x, row := r.tilePosition()
	if r.Shader.Workgroup[2] == 1 {
		return r.Vec(x, row, r.Word(0))
	}
	height := int64(r.Shader.Workgroup[1])
	return r.Vec(x, r.WithInt(ir.OpUMod, row, height), r.WithInt(ir.OpUDiv, row, height))
}

// tilePosition makes each four lanes a square, though the hardware launches a workgroup
// row by row. The rows are numbered on through its layers.
func (r *Reader) tilePosition() (x, row *ir.Value) {
	index := r.LaunchIndex()
	quad, across := r.Shift(ir.OpUShr, index, 2), int64(r.Shader.Workgroup[0]/2)
	along := func(corner *ir.Value, bit int) *ir.Value {
		return r.ALU(ir.OpIOr, r.Shift(ir.OpIShl, corner, 1), r.WithInt(ir.OpIAnd, r.Shift(ir.OpUShr, index, bit), 1))
	}
	return along(r.WithInt(ir.OpUMod, quad, across), 0), along(r.WithInt(ir.OpUDiv, quad, across), 1)
}
