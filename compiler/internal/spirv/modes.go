package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// The limits of the stages that work on primitives, as RADV has them.
const (
	maxPatchVertices  = 32 // and invocations of a geometry shader
	maxOutputVertices = 1024
)

func (t *translator) executionModes(main uint32) {
	for _, in := range t.modes {
		if t.in = in; in.id(0) == main {
			t.executionMode(spv.ExecutionMode(in.word(1)))
		}
	}
	switch stage, size := t.options.Stage, &t.shader.Workgroup; {
	case stage.HasWorkgroups():
		t.checkWorkgroup()
	case stage == ir.TessControl:
		*size = [3]uint32{t.outputVertices, 1, 1}
	case stage == ir.Geometry:
		*size = [3]uint32{max(t.invocations, 1), 1, 1}
	default:
		*size = [3]uint32{1, 1, 1}
	}
	if n := t.shader.Workgroup[0]; !t.options.Stage.HasWorkgroups() && (n == 0 || n > maxPatchVertices) {
		panic(fault.Limit.Errorf("%d invocations for each primitive; there may be 1 to %d", n, maxPatchVertices))
	}
	if max(t.outputVertices, t.outputPrimitives) > maxOutputVertices {
		panic(fault.Limit.Errorf("more than %d output vertices or primitives", maxOutputVertices))
	}
}

func (t *translator) executionMode(mode spv.ExecutionMode) {
	switch in := t.in; mode {
	case spv.ExecutionModeLocalSize:
		t.shader.Workgroup = [3]uint32{in.word(2), in.word(3), in.word(4)}
	case spv.ExecutionModeLocalSizeId:
		t.shader.Workgroup = [3]uint32{t.literal(2), t.literal(3), t.literal(4)}
	case spv.ExecutionModeXfb:
		t.captures = !t.shader.FeedsRing
	case spv.ExecutionModeInvocations:
		t.invocations = in.word(2)
	case spv.ExecutionModeOutputVertices:
		t.outputVertices = in.word(2)
	case spv.ExecutionModeOutputPrimitivesEXT:
		t.outputPrimitives = in.word(2)
	case spv.ExecutionModeQuads, spv.ExecutionModeIsolines:
		t.rectangular = true
	case spv.ExecutionModeOriginLowerLeft:
		// Early versions of glslang wrote this, but Vulkan has only one origin.
	case spv.ExecutionModeOriginUpperLeft, spv.ExecutionModeEarlyFragmentTests, spv.ExecutionModePostDepthCoverage,
		spv.ExecutionModeDepthReplacing, spv.ExecutionModeDepthGreater, spv.ExecutionModeDepthLess, spv.ExecutionModeDepthUnchanged,
		spv.ExecutionModeStencilRefReplacingEXT, spv.ExecutionModeEarlyAndLateFragmentTestsAMD,
		spv.ExecutionModeStencilRefUnchangedFrontAMD, spv.ExecutionModeStencilRefGreaterFrontAMD, spv.ExecutionModeStencilRefLessFrontAMD,
		spv.ExecutionModeStencilRefUnchangedBackAMD, spv.ExecutionModeStencilRefGreaterBackAMD, spv.ExecutionModeStencilRefLessBackAMD,
		spv.ExecutionModeSubgroupUniformControlFlowKHR, spv.ExecutionModeMaximallyReconvergesKHR,
		spv.ExecutionModeInputPoints, spv.ExecutionModeInputLines, spv.ExecutionModeInputLinesAdjacency, spv.ExecutionModeTriangles,
		spv.ExecutionModeInputTrianglesAdjacency, spv.ExecutionModeOutputPoints, spv.ExecutionModeOutputLineStrip, spv.ExecutionModeOutputTriangleStrip,
		spv.ExecutionModeOutputLinesEXT, spv.ExecutionModeOutputTrianglesEXT, spv.ExecutionModePointMode, spv.ExecutionModeVertexOrderCw, spv.ExecutionModeVertexOrderCcw,
		spv.ExecutionModeSpacingEqual, spv.ExecutionModeSpacingFractionalEven, spv.ExecutionModeSpacingFractionalOdd:
		// These concern fixed-function state, or ask for what the IR always does.
	default:
		if !t.floatMode(mode) {
			panic(fault.Unsupported.Errorf("execution mode %s", mode))
		}
	}
}

func (t *translator) checkWorkgroup() {
	size := &t.shader.Workgroup
	if t.WorkgroupSize != 0 {
		for i, c := range t.split(t.typed(t.value(t.WorkgroupSize), ir.Word.Vector(3))) {
			size[i] = uint32(c.Imm)
		}
	}
	if min(size[0], size[1], size[2]) == 0 {
		panic(fault.Invalid.Errorf("the workgroup is empty"))
	}
	if max(size[0], size[1], size[2]) > MaxInvocations || t.shader.Invocations() > MaxInvocations {
		panic(fault.Limit.Errorf("a workgroup of %v has more than %d invocations", *size, MaxInvocations))
	}
}
