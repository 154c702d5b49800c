package reflection

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"text/template"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/shader"
	"github.com/shaderstat/shaderstat/internal/spv"
)

//go:embed pipeline.tmpl
var templateText string

var templates = template.Must(template.New("").Funcs(template.FuncMap{"json": func(v any) (string, error) {
	text, err := json.Marshal(v)
	return string(text), err
}}).Parse(templateText))

// Limits are what a device allows of a pipeline.
type Limits struct {
	Sets               uint32
	PushConstants      uint32 // bytes
	MutableDescriptors bool
	Libraries          bool // of graphics pipelines
	// Subgroup is the usual size, and LeastSubgroup the least that a compute shader
	// can have.
	Subgroup, LeastSubgroup uint32
	// Matrices is nil if the device does not list all that it has.
	Matrices []Matrix
}

// A Pipeline is one that was made up for a shader.
type Pipeline struct {
	corpus.Recording
	// Stage is the shader's VkShaderStageFlagBits. Host is that of the executable
	// which has its code if none has its stage, or 0.
	Stage, Host uint32
	// Whole is the same pipeline in the embedded compiler's terms.
	Whole shader.Whole
}

// A pipeline is what the templates are filled in with.
type pipeline struct {
	Sets          []string
	Set           setLayout // the last of them
	PushConstants uint32
	Stages        []stage // the first is the real shader
	Subgroup      uint32  // the size that a compute shader requires, or 0
	graphics
	rayTracing

	objects []corpus.Object
	modules []shader.Module
}

type stage struct {
	Stage  uint32 `json:"stage"`
	Module string `json:"module"`
	Name   string `json:"name"`
}

// New returns a pipeline for a shader. An error says what about the shader stands
// in the way.
func New(given *shader.Module, limits Limits) (*Pipeline, error) {
	m, err := parse(given)
	if err != nil {
		return nil, err
	}
	p := new(pipeline)
	err = m.checkMatrices(limits)
	if err != nil {
		return nil, err
	}
	err = p.addLayout(m, limits)
	if err != nil {
		return nil, err
	}
	p.addStage(m.Model, m.words.Bytes(), m.Name)
	switch m.Model {
	case spv.ExecutionModelGLCompute:
		p.Subgroup = m.requiredSubgroup(limits)
		err = p.add("computePipelines", "pipeline")
	case spv.ExecutionModelRayGenerationKHR, spv.ExecutionModelIntersectionKHR, spv.ExecutionModelAnyHitKHR,
		spv.ExecutionModelClosestHitKHR, spv.ExecutionModelMissKHR, spv.ExecutionModelCallableKHR:
		err = p.addRayTracing(m)
	default:
		err = p.addGraphics(m, limits)
	}
	if err != nil {
		return nil, err
	}
	made := &Pipeline{Recording: corpus.Recording{Objects: p.objects, MadeUp: true}, Stage: stageFlags[m.Model], Whole: p.whole()}
	if m.Model == spv.ExecutionModelAnyHitKHR {
		made.Host = stageFlags[spv.ExecutionModelIntersectionKHR] // as RADV calls its traversal
	}
	return made, nil
}

// add adds an object from the template of its kind.
func (p *pipeline) add(kind, name string) error { return p.addFrom(kind, kind, name) }

func (p *pipeline) addFrom(template, kind, name string) error {
	var text bytes.Buffer
	err := templates.ExecuteTemplate(&text, template, p)
	p.objects = append(p.objects, corpus.Object{Kind: kind, Hash: name, Data: text.Bytes()})
	return err
}

func (p *pipeline) addStage(model spv.ExecutionModel, code []byte, entry string) {
	name := fmt.Sprint("module", model)
	p.Stages = append(p.Stages, stage{stageFlags[model], name, entry})
	p.modules = append(p.modules, shader.Module{SPIRV: code, Entry: entry, Stage: spv.StageName(model)})
	p.objects = append(p.objects, corpus.Object{Kind: "shaderModules", Hash: name, Data: code})
}

func (p *pipeline) addPartner(model spv.ExecutionModel, code []byte) { p.addStage(model, code, "main") }

// stageFlags gives the VkShaderStageFlagBits of each model.
var stageFlags = map[spv.ExecutionModel]uint32{
	spv.ExecutionModelVertex:                 0x1,
	spv.ExecutionModelTessellationControl:    0x2,
	spv.ExecutionModelTessellationEvaluation: 0x4,
	spv.ExecutionModelGeometry:               0x8,
	spv.ExecutionModelFragment:               0x10,
	spv.ExecutionModelGLCompute:              0x20,
	spv.ExecutionModelTaskEXT:                0x40,
	spv.ExecutionModelTaskNV:                 0x40,
	spv.ExecutionModelMeshEXT:                0x80,
	spv.ExecutionModelMeshNV:                 0x80,
	spv.ExecutionModelRayGenerationKHR:       0x100,
	spv.ExecutionModelAnyHitKHR:              0x200,
	spv.ExecutionModelClosestHitKHR:          0x400,
	spv.ExecutionModelMissKHR:                0x800,
	spv.ExecutionModelIntersectionKHR:        0x1000,
	spv.ExecutionModelCallableKHR:            0x2000,
}
