package reflection

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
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

// Limits are what a device allows of a pipeline.
type Limits struct {
	Sets               uint32
	PushConstants      uint32 // bytes
	MutableDescriptors bool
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
}

type stage struct {
	Stage  uint32 `json:"stage"`
	Module string `json:"module"`
	Name   string `json:"name"`
}

// New returns a pipeline for a shader. An error says what about the shader stands
// in the way.
func New(given *shader.Module, limits Limits) (*Pipeline, error) {
	m, p := parse(given), new(pipeline)
	err := m.checkMatrices(limits)
	if err != nil {
		return nil, err
	}
	err = p.addLayout(m, limits)
	if err != nil {
		return nil, err
	}
	p.addStage(m.model, encode(m.words), m.entry)
	switch m.model {
	case modelCompute:
		p.Subgroup = m.requiredSubgroup(limits)
		err = p.add("computePipelines", "pipeline")
	case modelRaygen, modelIntersection, modelAnyHit, modelClosestHit, modelMiss, modelCallable:
		err = p.addRayTracing(m)
	default:
		err = p.addGraphics(m)
	}
	if err != nil {
		return nil, err
	}
	made := &Pipeline{Recording: corpus.Recording{Objects: p.objects}, Stage: stages[m.model].flag}
	if m.model == modelAnyHit {
		made.Host = stages[modelIntersection].flag // as RADV calls its traversal
	}
	return made, nil
}

// add adds an object from the template of its kind.
func (p *pipeline) add(kind, name string) error {
	var text bytes.Buffer
	err := templates.ExecuteTemplate(&text, kind, p)
	p.objects = append(p.objects, corpus.Object{Kind: kind, Hash: name, Data: text.Bytes()})
	return err
}

func (p *pipeline) addStage(model uint32, code []byte, entry string) {
	name := fmt.Sprint("module", model)
	p.Stages = append(p.Stages, stage{stages[model].flag, name, entry})
	p.objects = append(p.objects, corpus.Object{Kind: "shaderModules", Hash: name, Data: code})
}

func (p *pipeline) addPartner(model uint32, code []byte) { p.addStage(model, code, "main") }
