package corpus

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/shaderstat/shaderstat/internal/shader"
)

// A blob stands for a SPIR-V binary that has been read once and can be read again.
type blob struct {
	file   string
	digest Digest
	size   int
	read   func() ([]byte, error)
	// withLines is set if it was built from a source, and builds it with debug information.
	withLines func() ([]byte, error)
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

// A lazyInput is an Input with blobs in place of its code.
type lazyInput struct {
	code           *blob
	isIR           bool // and not SPIR-V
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
	next, previous *lazyInput
	feeder         *lazyInput // the stage before, if hardware merges it with this one

	// edited is what, beside the module, makes a shader count as edited if it changes.
	edited string
}

func (l *lazyInput) shader(app, name, file string) Shader {
	return Shader{App: app, Name: name, Stage: l.stage, File: file, Digest: l.digest(), Source: l.source(), Size: l.code.size, input: l}
}

func (l *lazyInput) load() (*shader.Input, error) {
	module, err := l.module()
	if err != nil {
		return nil, err
	}
	in := &shader.Input{Module: *module, Layout: l.layout, Robust: l.robust, Unoptimised: l.unoptimised, Refusal: l.refusal}
	if l.graphics == nil {
		return in, nil
	}
	in.Pipeline = new(*l.graphics)
	in.Pipeline.Next, err = l.next.module()
	if err != nil {
		return nil, err
	}
	in.Pipeline.Previous, err = l.previous.module()
	return in, err
}

// module returns nil if l is.
func (l *lazyInput) module() (*shader.Module, error) {
	if l == nil {
		return nil, nil
	}
	code, err := l.code.load()
	if err != nil {
		return nil, err
	}
	if l.isIR {
		return &shader.Module{IR: string(code), Stage: l.stage}, nil
	}
	return &shader.Module{
		SPIRV: code, Entry: l.entry, Stage: l.stage, Specialization: l.specialization,
		SubgroupSize: l.subgroupSize, ViewIsDevice: l.viewIsDevice,
	}, nil
}

// source returns [Shader.Source]. Databases hold it, so it must not change.
func (l *lazyInput) source() Digest { return sha256.Sum256([]byte(l.describeModule() + l.edited)) }

// describeEdits returns the field edited of a graphics stage, given the state of
// its whole pipeline.
func describeEdits(attributes []shader.Attribute, targets []shader.Target, next *lazyInput) string {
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
func (l *lazyInput) digest() Digest {
	// Most loose shaders have no state, and describing that would take longer than hashing their code.
	var text []byte
	if l.layout != nil || l.robust != (shader.Robustness{}) || l.unoptimised || l.refusal != (shader.Refusal{}) || l.graphics != nil {
		text = fmt.Appendf(nil, "%v %v %t %q %v\n", l.layout, l.robust, l.unoptimised, l.refusal, l.graphics)
	}
	for _, module := range []*lazyInput{l, l.next, l.previous} {
		if module != nil {
			text = fmt.Appendf(text, "%s%d %t", module.describeModule(), module.subgroupSize, module.viewIsDevice)
		}
		text = append(text, '\n')
	}
	return sha256.Sum256(text)
}

// describeModule returns nothing if l is nil.
func (l *lazyInput) describeModule() string {
	if l == nil {
		return ""
	}
	text := "module " + l.code.digest.String() + " " + strconv.Quote(l.entry) + " " + l.stage + "\n"
	if len(l.specialization) == 0 {
		return text
	}
	var constants []byte
	for _, id := range slices.Sorted(maps.Keys(l.specialization)) {
		constants = fmt.Appendf(constants, "constant %d %x\n", id, l.specialization[id])
	}
	return text + string(constants)
}
