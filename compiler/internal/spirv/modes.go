package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

// The limits of the stages that work on primitives, as RADV has them.
const (
	maxPatchVertices  = 32 // and invocations of a geometry shader
	maxOutputVertices = 1024
)

func (t *translator) executionModes(main uint32) {
	for _, in := range t.modes {
		if t.in = in; in.id(0) == main {
			t.executionMode(executionMode(in.word(1)))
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

func (t *translator) executionMode(mode executionMode) {
	switch in := t.in; mode {
	case executionModeLocalSize:
		t.shader.Workgroup = [3]uint32{in.word(2), in.word(3), in.word(4)}
	case executionModeLocalSizeId:
		t.shader.Workgroup = [3]uint32{t.literal(2), t.literal(3), t.literal(4)}
	case executionModeXfb:
		t.captures = !t.shader.FeedsRing
	case executionModeInvocations:
		t.invocations = in.word(2)
	case executionModeOutputVertices:
		t.outputVertices = in.word(2)
	case executionModeOutputPrimitivesEXT:
		t.outputPrimitives = in.word(2)
	case executionModeQuads, executionModeIsolines:
		t.rectangular = true
	case executionModeOriginLowerLeft:
		// Early versions of glslang wrote this, but Vulkan has only one origin.
	case executionModeOriginUpperLeft, executionModeEarlyFragmentTests, executionModePostDepthCoverage,
		executionModeDepthReplacing, executionModeDepthGreater, executionModeDepthLess, executionModeDepthUnchanged,
		executionModeStencilRefReplacingEXT, executionModeEarlyAndLateFragmentTestsAMD,
		executionModeStencilRefUnchangedFrontAMD, executionModeStencilRefGreaterFrontAMD, executionModeStencilRefLessFrontAMD,
		executionModeStencilRefUnchangedBackAMD, executionModeStencilRefGreaterBackAMD, executionModeStencilRefLessBackAMD,
		executionModeSubgroupUniformControlFlowKHR, executionModeMaximallyReconvergesKHR,
		executionModeInputPoints, executionModeInputLines, executionModeInputLinesAdjacency, executionModeTriangles,
		executionModeInputTrianglesAdjacency, executionModeOutputPoints, executionModeOutputLineStrip, executionModeOutputTriangleStrip,
		executionModeOutputLinesEXT, executionModeOutputTrianglesEXT, executionModePointMode, executionModeVertexOrderCw, executionModeVertexOrderCcw,
		executionModeSpacingEqual, executionModeSpacingFractionalEven, executionModeSpacingFractionalOdd:
		// These concern fixed-function state, or ask for what the IR always does.
	default:
		if !t.floatMode(mode) {
			panic(fault.Unsupported.Errorf("execution mode %s", mode))
		}
	}
}

func (t *translator) checkWorkgroup() {
	size := &t.shader.Workgroup
	if t.workgroupSize != 0 {
		for i, c := range t.split(t.typed(t.value(t.workgroupSize), ir.Word.Vector(3))) {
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
