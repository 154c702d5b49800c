package reflection

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"text/template"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/shader"
)

//go:embed pipeline.tmpl
var templateText string

var templates = template.Must(template.New("").Funcs(template.FuncMap{"json": func(v any) (string, error) {
	text, err := json.Marshal(v)
	return string(text), err
}}).Parse(templateText))

// Vulkan's constants.
const (
	vertexStage, fragmentStage, computeStage = 0x1, 0x10, 0x20

	formatRGBA8, formatDepth = 37, 126
	layoutGeneral            = 1
	unused                   = math.MaxUint32
)

// wideFormats are those of four 32-bit channels.
var wideFormats = map[scalar]uint32{float: 109, signed: 108, unsigned: 107}

// A pipeline is what the templates are filled in with.
type pipeline struct {
	Sets           []string
	PushConstants  uint32
	Stages         []stage
	Attributes     []attribute
	Attachments    []attachment // the first is for depth
	Colors, Inputs []attachmentUse

	objects []corpus.Object
}

type stage struct {
	Stage  uint32 `json:"stage"`
	Module string `json:"module"`
	Name   string `json:"name"`
}

type attribute struct {
	Location uint32 `json:"location"`
	Format   uint32 `json:"format"`
	Offset   uint32 `json:"offset"`
}

type attachment struct {
	Format      uint32 `json:"format"`
	Samples     uint32 `json:"samples"`
	FinalLayout uint32 `json:"finalLayout"`
}

type attachmentUse struct {
	Attachment uint32 `json:"attachment"`
	Layout     uint32 `json:"layout"`
}

// Pipeline returns a pipeline for a shader, and the shader's VkShaderStageFlags.
// An error says what about the shader stands in the way.
func Pipeline(given *shader.Module) (r *corpus.Recording, stages uint32, err error) {
	if _, ok := models[given.Stage]; !ok {
		return nil, 0, fmt.Errorf("a %s shader needs its pipeline from a .foz archive", given.Stage)
	}
	m, p := parse(given.SPIRV, given.Entry, given.Stage), new(pipeline)
	if err := p.addLayout(m); err != nil {
		return nil, 0, err
	}
	if given.Stage == "cs" {
		p.addStage(computeStage, given.SPIRV, given.Entry)
		err = p.add("computePipelines", "pipeline")
	} else {
		err = p.addGraphics(m, given)
	}
	if err != nil {
		return nil, 0, err
	}
	return &corpus.Recording{Objects: p.objects}, p.Stages[0].Stage, nil
}

func (p *pipeline) add(kind, name string) error {
	var text bytes.Buffer
	err := templates.ExecuteTemplate(&text, kind, p)
	p.objects = append(p.objects, corpus.Object{Kind: kind, Hash: name, Data: text.Bytes()})
	return err
}

func (p *pipeline) addLayout(m *module) error {
	sets, err := m.sets()
	if err != nil {
		return err
	}
	for i, bindings := range sets {
		text, err := json.Marshal(map[string][]binding{"bindings": bindings})
		if err != nil {
			return err
		}
		p.Sets = append(p.Sets, fmt.Sprint("set", i))
		p.objects = append(p.objects, corpus.Object{Kind: "setLayouts", Hash: p.Sets[i], Data: text})
	}
	p.PushConstants = m.pushConstantSize()
	return p.add("pipelineLayouts", "layout")
}

func (p *pipeline) addStage(bit uint32, code []byte, entry string) {
	name := fmt.Sprint("module", bit)
	p.Stages = append(p.Stages, stage{bit, name, entry})
	p.objects = append(p.objects, corpus.Object{Kind: "shaderModules", Hash: name, Data: code})
}

func (p *pipeline) addGraphics(m *module, given *shader.Module) error {
	inputs, err := m.slots(classInput)
	if err != nil {
		return err
	}
	outputs, err := m.slots(classOutput)
	if err != nil {
		return err
	}
	p.Attachments = []attachment{{formatDepth, 1, layoutGeneral}}
	if given.Stage == "vs" {
		p.addStage(vertexStage, given.SPIRV, given.Entry)
		p.addStage(fragmentStage, consumer(outputs), "main")
		for _, s := range inputs {
			if a := (attribute{s.location, wideFormats[s.scalar], 16 * s.location}); !slices.Contains(p.Attributes, a) {
				p.Attributes = append(p.Attributes, a)
			}
		}
		p.attach(&p.Colors, 0, float)
	} else {
		p.addStage(fragmentStage, given.SPIRV, given.Entry)
		p.addStage(vertexStage, producer(inputs), "main")
		for _, s := range outputs {
			p.attach(&p.Colors, s.location, s.scalar)
		}
		for _, v := range m.variables {
			if index, ok := m.decoration(v.id, whole, decorateAttachment); ok && index < maxLocations {
				p.attach(&p.Inputs, index, float)
			}
		}
	}
	if err := p.add("renderPasses", "pass"); err != nil {
		return err
	}
	return p.add("graphicsPipelines", "pipeline")
}

// attach puts a new attachment at an index of a subpass's list.
func (p *pipeline) attach(uses *[]attachmentUse, index uint32, s scalar) {
	for len(*uses) <= int(index) {
		*uses = append(*uses, attachmentUse{unused, layoutGeneral})
	}
	format := wideFormats[s]
	if s == float {
		format = formatRGBA8
	}
	(*uses)[index].Attachment = uint32(len(p.Attachments))
	p.Attachments = append(p.Attachments, attachment{format, 1, layoutGeneral})
}
