package corpus

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/shaderstat/shaderstat/internal/shader"
)

// A blob stands for a SPIR-V binary that has been read once and can be read again.
type blob struct {
	file   string
	digest Digest
	size   int
	read   func() ([]byte, error)
}

func newBlob(file string, code []byte, read func() ([]byte, error)) *blob {
	return &blob{file: file, digest: sha256.Sum256(code), size: len(code), read: read}
}

func (b *blob) load() ([]byte, error) {
	code, err := b.read()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.file, withoutPath(err))
	}
	// Results are cached by digest, so other code must not pass for this.
	if sha256.Sum256(code) != b.digest {
		return nil, fmt.Errorf("%s has changed since the corpus was opened", b.file)
	}
	return code, nil
}

// A recipe is an Input with blobs in place of its code.
type recipe struct {
	code           *blob
	entry, stage   string
	specialization map[uint32][]byte
	subgroupSize   int
	viewIsDevice   bool

	layout      *shader.Layout
	robust      shader.Robustness
	unoptimised bool
	refusal     shader.Refusal

	// graphics is nil for other stages. It lacks the neighbours, which follow.
	graphics       *shader.Pipeline
	next, previous *recipe

	// edited is what, beside the module, makes a shader count as edited if it changes.
	edited string
}

func (r *recipe) shader(app, name, file string) Shader {
	return Shader{App: app, Name: name, Stage: r.stage, File: file, Digest: r.digest(), Source: r.source(), Size: r.code.size, recipe: r}
}

func (r *recipe) load() (*shader.Input, error) {
	module, err := r.module()
	if err != nil {
		return nil, err
	}
	in := &shader.Input{Module: *module, Layout: r.layout, Robust: r.robust, Unoptimised: r.unoptimised, Refusal: r.refusal}
	if r.graphics == nil {
		return in, nil
	}
	in.Pipeline = new(*r.graphics)
	in.Pipeline.Next, err = r.next.module()
	if err != nil {
		return nil, err
	}
	in.Pipeline.Previous, err = r.previous.module()
	return in, err
}

// module returns nil if r is.
func (r *recipe) module() (*shader.Module, error) {
	if r == nil {
		return nil, nil
	}
	code, err := r.code.load()
	if err != nil {
		return nil, err
	}
	return &shader.Module{
		SPIRV: code, Entry: r.entry, Stage: r.stage, Specialization: r.specialization,
		SubgroupSize: r.subgroupSize, ViewIsDevice: r.viewIsDevice,
	}, nil
}

// source returns [Shader.Source]. Databases hold it, so it must not change.
func (r *recipe) source() Digest { return sha256.Sum256([]byte(r.describeModule() + r.edited)) }

// describeEdits returns the field edited of a graphics stage, given the state of
// its whole pipeline.
func describeEdits(attributes []shader.Attribute, targets []shader.Target, next *recipe) string {
	var inputs, outputs []string
	for _, a := range attributes {
		inputs = append(inputs, fmt.Sprintf("{%d %d %d %d %t}", a.Location, a.Binding, a.Format, a.Offset, a.PerInstance))
	}
	for _, t := range targets {
		outputs = append(outputs, fmt.Sprintf("{%d %d %t}", t.Format, t.WriteMask, t.Blend))
	}
	return fmt.Sprintf("pipeline %v %v\n%s", inputs, outputs, next.describeModule())
}

// digest hashes everything that load returns.
func (r *recipe) digest() Digest {
	text := fmt.Appendf(nil, "%v %v %t %q %v\n", r.layout, r.robust, r.unoptimised, r.refusal, r.graphics)
	for _, module := range []*recipe{r, r.next, r.previous} {
		if module != nil {
			text = fmt.Appendf(text, "%s%d %t", module.describeModule(), module.subgroupSize, module.viewIsDevice)
		}
		text = append(text, '\n')
	}
	return sha256.Sum256(text)
}

// describeModule returns nothing if r is nil.
func (r *recipe) describeModule() string {
	if r == nil {
		return ""
	}
	text := fmt.Appendf(nil, "module %s %q %s\n", r.code.digest, r.entry, r.stage)
	for _, id := range slices.Sorted(maps.Keys(r.specialization)) {
		text = fmt.Appendf(text, "constant %d %x\n", id, r.specialization[id])
	}
	return string(text)
}
