package reflection

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// Vulkan's constants.
const (
	pointList, lineList, triangleList            = 0, 1, 3
	lineListAdjacency, triangleListAdjacency     = 6, 8
	patchList                                    = 10
	formatRGBA8, formatDepth, formatDepthStencil = 37, 126, 130
	formatRGBA32Uint, formatR64Uint              = 107, 110
	layoutGeneral                                = 1
	unused                                       = math.MaxUint32
)

// topologies gives what each input mode of a geometry shader takes.
var topologies = map[spv.ExecutionMode]uint32{
	spv.ExecutionModeInputPoints: pointList, spv.ExecutionModeInputLines: lineList, spv.ExecutionModeTriangles: triangleList,
	spv.ExecutionModeInputLinesAdjacency: lineListAdjacency, spv.ExecutionModeInputTrianglesAdjacency: triangleListAdjacency,
}

// graphics is the state of a graphics pipeline.
type graphics struct {
	Mesh           bool
	Topology       uint32
	PatchVertices  uint32
	Attributes     []attribute
	Attachments    []attachment // the first is for depth
	Colors, Inputs []attachmentUse
	DualSource     bool
	Part           uint32 // the VkGraphicsPipelineLibraryFlagsEXT of a library, or 0
}

type attribute struct {
	Location uint32 `json:"location"`
	Format   uint32 `json:"format"`
	Offset   uint32 `json:"offset"`
}

type attachment struct {
	Format        uint32 `json:"format"`
	Samples       uint32 `json:"samples"`
	InitialLayout uint32 `json:"initialLayout"`
	FinalLayout   uint32 `json:"finalLayout"`
}

type attachmentUse struct {
	Attachment uint32 `json:"attachment"`
	Layout     uint32 `json:"layout"`
}

func (p *pipeline) addGraphics(m *module, limits Limits) error {
	err := m.checkInterface()
	if err != nil {
		return err
	}
	p.Topology = triangleList
	p.Attachments = []attachment{{formatDepth, 1, layoutGeneral, layoutGeneral}}
	p.addEarlierStages(m)
	p.addLaterStages(m)
	p.Mesh = !slices.ContainsFunc(p.Stages, func(s stage) bool { return s.Stage == stageFlags[spv.ExecutionModelVertex] })
	if p.PatchVertices > 0 {
		p.Topology = patchList
	}
	err = p.add("renderPasses", "pass")
	if err != nil {
		return err
	}
	if m.Model == spv.ExecutionModelFragment && !p.Mesh && limits.Libraries {
		return p.addLibraries()
	}
	return p.add("graphicsPipelines", "pipeline")
}

// addLibraries has a fragment shader compiled apart from its vertex shader. A driver
// that saw both would move arithmetic on the inputs into the partner, which has no row.
func (p *pipeline) addLibraries() error {
	const vertexInput, preRasterisation, fragmentShader, fragmentOutput = 1, 2, 4, 8
	stages := p.Stages
	p.Part, p.Stages = vertexInput|preRasterisation, stages[1:]
	geometry := p.add("graphicsPipelines", "geometry")
	p.Part, p.Stages = fragmentShader|fragmentOutput, stages[:1]
	fragment := p.add("graphicsPipelines", "fragment")
	p.Part, p.Stages = 0, stages
	return errors.Join(geometry, fragment, p.addFrom("linked", "graphicsPipelines", "pipeline"))
}

// addEarlierStages adds what gives the shader its inputs.
func (p *pipeline) addEarlierStages(m *module) {
	switch m.Model {
	case spv.ExecutionModelVertex:
		p.addAttributes(m)
	case spv.ExecutionModelTessellationControl:
		p.addPartner(spv.ExecutionModelVertex, m.vertexPartner(m.varyings(spv.StorageClassInput, perVertex...)))
		p.PatchVertices = m.patchVertices(m.modes[spv.ExecutionModeOutputVertices])
	case spv.ExecutionModelTessellationEvaluation:
		code, vertices := m.controlPartner()
		p.addPartner(spv.ExecutionModelVertex, m.vertexPartner(nil))
		p.addPartner(spv.ExecutionModelTessellationControl, code)
		p.PatchVertices = vertices
	case spv.ExecutionModelGeometry:
		p.addPartner(spv.ExecutionModelVertex, m.vertexPartner(m.varyings(spv.StorageClassInput, perVertex...)))
		for mode, topology := range topologies {
			if m.hasMode(mode) {
				p.Topology = topology
			}
		}
	case spv.ExecutionModelMeshEXT:
		if len(m.interfaceOf(spv.StorageClassTaskPayloadWorkgroupEXT)) > 0 {
			p.addPartner(spv.ExecutionModelTaskEXT, m.taskPartner())
		}
	case spv.ExecutionModelFragment:
		builtIns := []spv.BuiltIn{spv.BuiltInClipDistance, spv.BuiltInCullDistance, spv.BuiltInLayer, spv.BuiltInViewportIndex}
		inputs := slices.Insert(m.varyings(spv.StorageClassInput, builtIns...), 0, position)
		if slices.ContainsFunc(inputs, func(v varying) bool { return v.is(spv.DecorationPerPrimitiveEXT) }) {
			inputs = slices.Insert(m.varyings(spv.StorageClassInput, append(builtIns, spv.BuiltInPrimitiveId)...), 0, position)
			p.addPartner(spv.ExecutionModelMeshEXT, m.meshPartner(inputs))
		} else {
			code, attributes := m.feedingPartner(inputs)
			p.addPartner(spv.ExecutionModelVertex, code)
			p.Attributes = attributes
		}
	}
}

// addLaterStages adds what takes the shader's outputs.
func (p *pipeline) addLaterStages(m *module) {
	var rasterised []varying
	switch m.Model {
	case spv.ExecutionModelFragment:
		p.addAttachments(m)
		return
	case spv.ExecutionModelTessellationControl:
		p.addPartner(spv.ExecutionModelTessellationEvaluation, m.evaluationPartner())
	case spv.ExecutionModelTaskEXT, spv.ExecutionModelTaskNV:
		p.addPartner(spv.ExecutionModelMeshEXT, m.meshPartner([]varying{position}))
	default:
		rasterised = m.varyings(spv.StorageClassOutput)
	}
	p.addPartner(spv.ExecutionModelFragment, m.fragmentPartner(rasterised))
	p.attach(&p.Colors, 0, uintType)
}

// formatOf returns a format of four channels of 32 bits. Those of each size come in
// the order unsigned, signed, float.
func formatOf(scalar *dataType) uint32 {
	switch {
	case scalar.op == spv.OpTypeFloat:
		return formatRGBA32Uint + 2
	case scalar.signed:
		return formatRGBA32Uint + 1
	}
	return formatRGBA32Uint
}

func (p *pipeline) addAttributes(m *module) {
	formats := map[uint32]uint32{}
	for _, v := range m.varyings(spv.StorageClassInput) {
		for _, s := range v.slots() {
			scalar, count := s.typ.components()
			format := formatOf(scalar)
			if scalar.width == 64 { // a format with more channels would take the next location too
				format += formatR64Uint - formatRGBA32Uint + 3*(s.component/2+count-1)
			}
			formats[s.location] = max(formats[s.location], format)
		}
	}
	for _, location := range slices.Sorted(maps.Keys(formats)) {
		p.Attributes = append(p.Attributes, attribute{location, formats[location], 16 * location})
	}
}

func (p *pipeline) addAttachments(m *module) {
	for _, v := range m.varyings(spv.StorageClassOutput) {
		p.DualSource = p.DualSource || v.decorations[spv.DecorationIndex] == 1
		for _, s := range v.slots() {
			scalar, _ := s.typ.components()
			p.attach(&p.Colors, s.location, scalar)
		}
	}
	for _, v := range m.variables {
		if !v.has(spv.DecorationInputAttachmentIndex) {
			continue
		}
		first := min(v.decorations[spv.DecorationInputAttachmentIndex], maxLocations)
		for i := first; i < min(first+v.descriptorCount(), maxLocations); i++ {
			p.attach(&p.Inputs, i, floatType)
		}
	}
	if m.capabilities[spv.CapabilityStencilExportEXT] {
		p.Attachments[0].Format = formatDepthStencil
	}
}

// attach puts a new attachment at an index of a subpass's list, unless it has one.
func (p *pipeline) attach(uses *[]attachmentUse, index uint32, scalar *dataType) {
	for len(*uses) <= int(index) {
		*uses = append(*uses, attachmentUse{unused, layoutGeneral})
	}
	if (*uses)[index].Attachment != unused {
		return
	}
	format := formatOf(scalar)
	if scalar.op == spv.OpTypeFloat {
		format = formatRGBA8
	}
	(*uses)[index].Attachment = uint32(len(p.Attachments))
	p.Attachments = append(p.Attachments, attachment{format, 1, layoutGeneral, layoutGeneral})
}
