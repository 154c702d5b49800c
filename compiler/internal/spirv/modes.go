package spirv

import (
	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv/ring"
	"github.com/shaderstat/shaderstat/internal/spv"
)

// The limits, as RADV has them.
const (
	maxInvocations    = 1024 // in a workgroup
	maxOutputVertices = 1024
)

// cornersOf gives the vertices of each primitive that a geometry shader takes or makes.
var cornersOf = map[spv.ExecutionMode]uint32{
	spv.ExecutionModeInputPoints: 1, spv.ExecutionModeInputLines: 2, spv.ExecutionModeTriangles: 3,
	spv.ExecutionModeInputLinesAdjacency: 4, spv.ExecutionModeInputTrianglesAdjacency: 6,
	spv.ExecutionModeOutputPoints: 1, spv.ExecutionModeOutputLineStrip: 2, spv.ExecutionModeOutputTriangleStrip: 3,
}

func (t *translator) executionModes() {
	for _, in := range t.Module.Modes {
		t.In = in
		if in.ID(0) == t.Module.Entry.Function {
			t.executionMode(spv.ExecutionMode(in.Word(1)))
		}
	}
	if t.Shader.LaunchTruncates(16) && t.roundedToEven&(16|64) != 0 {
		panic(fault.Unsupported.Errorf("different rounding modes for floats of 16 and of 64 bits"))
	}
	switch stage, size := t.Shader.Stage, &t.Shader.Workgroup; {
	case stage.HasWorkgroups():
		t.checkWorkgroup()
	case stage == ir.TessControl:
		*size = [3]uint32{t.rings.OutputVertices, 1, 1}
	case stage == ir.Geometry:
		*size = [3]uint32{max(t.invocations, 1), 1, 1}
	default:
		*size = [3]uint32{1, 1, 1}
	}
	if n := t.Shader.Workgroup[0]; !t.Shader.Stage.HasWorkgroups() && (n == 0 || n > ring.MaxPatchVertices) {
		panic(fault.Limit.Errorf("%d invocations for each primitive; there may be 1 to %d", n, ring.MaxPatchVertices))
	}
	if max(t.rings.OutputVertices, t.rings.OutputPrimitives) > maxOutputVertices {
		panic(fault.Limit.Errorf("more than %d output vertices or primitives", maxOutputVertices))
	}
}

func (t *translator) executionMode(mode spv.ExecutionMode) {
	switch in := t.In; mode {
	case spv.ExecutionModeLocalSize:
		t.Shader.Workgroup = [3]uint32{in.Word(2), in.Word(3), in.Word(4)}
	case spv.ExecutionModeLocalSizeId:
		t.Shader.Workgroup = [3]uint32{t.Literal(2), t.Literal(3), t.Literal(4)}
	case spv.ExecutionModeXfb:
		t.outputs.Captures = !t.Shader.FeedsRing
	case spv.ExecutionModeInvocations:
		t.invocations = in.Word(2)
	case spv.ExecutionModeOutputVertices:
		t.rings.OutputVertices = in.Word(2)
	case spv.ExecutionModeOutputPrimitivesEXT:
		t.rings.OutputPrimitives = in.Word(2)
	case spv.ExecutionModeInputPoints, spv.ExecutionModeInputLines, spv.ExecutionModeInputLinesAdjacency,
		spv.ExecutionModeTriangles, spv.ExecutionModeInputTrianglesAdjacency:
		t.corners = cornersOf[mode]
	case spv.ExecutionModeOutputPoints, spv.ExecutionModeOutputLineStrip, spv.ExecutionModeOutputTriangleStrip:
		t.outputs.Corners = cornersOf[mode]
	case spv.ExecutionModeQuads, spv.ExecutionModeIsolines:
		t.inputs.Rectangular = true
	case spv.ExecutionModeDerivativeGroupQuadsKHR:
		t.HasQuads, t.inputs.Tiled = true, true
	case spv.ExecutionModeDerivativeGroupLinearKHR:
		t.HasQuads = true
	case spv.ExecutionModePixelInterlockOrderedEXT, spv.ExecutionModePixelInterlockUnorderedEXT,
		spv.ExecutionModeSampleInterlockOrderedEXT, spv.ExecutionModeSampleInterlockUnorderedEXT,
		spv.ExecutionModeShadingRateInterlockOrderedEXT, spv.ExecutionModeShadingRateInterlockUnorderedEXT:
		// What counts as overlapping is fixed-function state, and the hardware always orders.
	case spv.ExecutionModeOriginLowerLeft:
		// Early versions of glslang wrote this, but Vulkan has only one origin.
	case spv.ExecutionModeOriginUpperLeft, spv.ExecutionModeEarlyFragmentTests, spv.ExecutionModePostDepthCoverage,
		spv.ExecutionModeDepthReplacing, spv.ExecutionModeDepthGreater, spv.ExecutionModeDepthLess, spv.ExecutionModeDepthUnchanged,
		spv.ExecutionModeStencilRefReplacingEXT, spv.ExecutionModeEarlyAndLateFragmentTestsAMD,
		spv.ExecutionModeStencilRefUnchangedFrontAMD, spv.ExecutionModeStencilRefGreaterFrontAMD, spv.ExecutionModeStencilRefLessFrontAMD,
		spv.ExecutionModeStencilRefUnchangedBackAMD, spv.ExecutionModeStencilRefGreaterBackAMD, spv.ExecutionModeStencilRefLessBackAMD,
		spv.ExecutionModeSubgroupUniformControlFlowKHR, spv.ExecutionModeMaximallyReconvergesKHR,
		spv.ExecutionModeQuadDerivativesKHR, spv.ExecutionModeRequireFullQuadsKHR,
		spv.ExecutionModeOutputLinesEXT, spv.ExecutionModeOutputTrianglesEXT, spv.ExecutionModePointMode,
		spv.ExecutionModeVertexOrderCw, spv.ExecutionModeVertexOrderCcw,
		spv.ExecutionModeSpacingEqual, spv.ExecutionModeSpacingFractionalEven, spv.ExecutionModeSpacingFractionalOdd:
		// These concern fixed-function state, or ask for what the IR always does.
	default:
		if !t.floatMode(mode) {
			panic(fault.Unsupported.Errorf("execution mode %s", mode))
		}
	}
}

func (t *translator) checkWorkgroup() {
	size := &t.Shader.Workgroup
	if t.Module.WorkgroupSize != 0 {
		for i, c := range t.Split(t.Typed(t.Value(t.Module.WorkgroupSize), ir.Word.Vector(3))) {
			size[i] = uint32(c.Imm)
		}
	}
	if min(size[0], size[1], size[2]) == 0 {
		panic(fault.Invalid.Errorf("the workgroup is empty"))
	}
	if max(size[0], size[1], size[2]) > maxInvocations || t.Shader.Invocations() > maxInvocations {
		panic(fault.Limit.Errorf("a workgroup of %v has more than %d invocations", *size, maxInvocations))
	}
	if t.HasQuads && t.Shader.Invocations()%4 != 0 || t.inputs.Tiled && (size[0]|size[1])%2 != 0 {
		panic(fault.Invalid.Errorf("a workgroup of %v cannot be cut into derivative groups", *size))
	}
}

// floatMode takes note of an execution mode, and reports whether it is one of
// the float controls that the IR can honour.
func (t *translator) floatMode(mode spv.ExecutionMode) bool {
	switch mode {
	case spv.ExecutionModeRoundingModeRTE:
		t.roundedToEven |= t.floatSize(t.In.Word(2))
		if t.Reference {
			t.Shader.RoundToEven = t.roundedToEven
		}
	case spv.ExecutionModeRoundingModeRTZ:
		// A reference lets a driver round either way.
		if !t.Reference {
			t.Shader.RoundToZero |= t.floatSize(t.In.Word(2))
		}
	case spv.ExecutionModeDenormPreserve:
		t.Shader.KeepDenormals |= t.floatSize(t.In.Word(2))
	case spv.ExecutionModeDenormFlushToZero:
		t.Shader.FlushDenormals |= t.floatSize(t.In.Word(2))
	case spv.ExecutionModeSignedZeroInfNanPreserve:
		t.Preserved |= t.floatSize(t.In.Word(2))
		if t.Reference {
			t.Shader.KeepSpecials = t.Preserved
		}
	case spv.ExecutionModeFPFastMathDefault:
		size, flags := t.floatSize(uint32(t.Type(t.In.ID(2)).SSA.Bits)), t.Literal(3)
		if isStrict(flags) {
			t.Strict |= size
		}
		if flags&rearranging == 0 {
			t.unarranged |= size
		}
	default:
		return false
	}
	return true
}

func (t *translator) floatSize(bits uint32) uint32 {
	if bits != 16 && bits != 32 && bits != 64 {
		panic(t.Invalid("no float has %d bits", bits))
	}
	return bits
}
