package corpus

import (
	"crypto/sha256"
	"fmt"
	"io"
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

	graphics   bool // whether the fields below apply
	attributes []shader.Attribute
	targets    []shader.Target
	next       *recipe
	linked     bool
	previous   *recipe
}

func (r *recipe) shader(app, name, file string) Shader {
	source := r.source()
	return Shader{App: app, Name: name, Stage: r.stage, File: file, Digest: r.digest(source), Source: source, Size: r.code.size, recipe: r}
}

func (r *recipe) load() (*shader.Input, error) {
	module, err := r.module()
	if err != nil {
		return nil, err
	}
	in := &shader.Input{Module: *module}
	if r.graphics {
		in.Pipeline = &shader.Pipeline{Attributes: r.attributes, Targets: r.targets, Linked: r.linked}
	}
	if r.next != nil {
		if in.Pipeline.Next, err = r.next.module(); err != nil {
			return nil, err
		}
	}
	if r.previous != nil {
		if in.Pipeline.Previous, err = r.previous.module(); err != nil {
			return nil, err
		}
	}
	return in, nil
}

func (r *recipe) module() (*shader.Module, error) {
	code, err := r.code.load()
	if err != nil {
		return nil, err
	}
	return &shader.Module{SPIRV: code, Entry: r.entry, Stage: r.stage, Specialization: r.specialization}, nil
}

// source returns [Shader.Source]. Databases hold it, so it must not change.
func (r *recipe) source() Digest {
	h := sha256.New()
	r.describeModule(h)
	if r.graphics {
		var targets []shader.Target
		if r.stage == "fs" {
			targets = r.targets
		}
		_, _ = fmt.Fprintf(h, "pipeline %v %v\n", r.attributes, targets)
	}
	if r.next != nil {
		r.next.describeModule(h)
	}
	return Digest(h.Sum(nil))
}

// digest hashes everything that load returns.
func (r *recipe) digest(source Digest) Digest {
	if !r.linked {
		return source
	}
	h := sha256.New()
	_, _ = fmt.Fprintf(h, "linked %s %v\n", source, r.targets)
	if r.previous != nil {
		r.previous.describeModule(h)
	}
	return Digest(h.Sum(nil))
}

func (r *recipe) describeModule(w io.Writer) {
	_, _ = fmt.Fprintf(w, "module %s %q %s\n", r.code.digest, r.entry, r.stage)
	for _, id := range slices.Sorted(maps.Keys(r.specialization)) {
		_, _ = fmt.Fprintf(w, "constant %d %x\n", id, r.specialization[id])
	}
}
