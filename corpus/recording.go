package corpus

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/corpus/internal/foz"
)

// A Recording is a whole pipeline with all of its state, for a driver to create.
type Recording struct {
	// Application is the JSON that describes the program and the features that
	// it enabled, or empty if the archive has none.
	Application string
	// Objects are in an order in which they can be created. The pipeline is last.
	Objects []Object
	// MadeUp says that no application recorded it: it was built around a loose shader.
	MadeUp bool
}

// An Object is a Vulkan object in Fossilize's terms.
type Object struct {
	Kind string // such as "setLayouts" or "shaderModules"
	Hash string // by which others refer to it
	Data []byte // SPIR-V for a module, and otherwise JSON
}

// A Replay stands for a [Recording].
type Replay struct {
	// Digest is equal for two replays exactly if their recordings are.
	Digest      Digest
	Application string // as in the recording

	objects []Object
	modules map[int]*blob // the data of objects, by index
}

// A pipelineRef is the pipeline that a shader is a stage of.
type pipelineRef struct {
	archive *archive
	key     foz.Key
}

// Pipeline returns the hash of the pipeline that the shader is a stage of, or
// nothing. It is the shader's name, without any index.
func (s Shader) Pipeline() string {
	if s.pipeline == nil {
		return ""
	}
	return s.pipeline.key.Hash.String()
}

// Replay returns the pipeline that the shader is a stage of, or nil if there is
// none. It fails if state is missing, which an [Input] may well do without. It
// is not safe for concurrent use.
func (s Shader) Replay() (*Replay, error) {
	if s.pipeline == nil {
		return nil, nil
	}
	a := s.pipeline.archive
	r := &Replay{modules: map[int]*blob{}}
	if a.application != nil {
		o, err := a.resolver.object(*a.application)
		if err != nil {
			return nil, err
		}
		r.Application = string(o.JSON)
	}
	if err := r.add(a.resolver, s.pipeline.key, new([]foz.Key)); err != nil {
		return nil, err
	}
	h := sha256.New()
	fmt.Fprintf(h, "replay %q\n", r.Application)
	for i, o := range r.objects {
		fmt.Fprintf(h, "%s %s %d %s", o.Kind, o.Hash, len(o.Data), o.Data)
		if b := r.modules[i]; b != nil {
			h.Write(b.digest[:])
		}
	}
	h.Sum(r.Digest[:0])
	return r, nil
}

// add adds an object after those that it needs.
func (r *Replay) add(from *resolver, key foz.Key, seen *[]foz.Key) error {
	if slices.Contains(*seen, key) {
		return nil
	}
	*seen = append(*seen, key)
	if key.Tag == foz.TagModule {
		b, err := from.module(key.Hash)
		r.modules[len(r.objects)] = b
		r.objects = append(r.objects, Object{Kind: "shaderModules", Hash: key.Hash.String()})
		return err
	}
	o, err := from.object(key)
	if err != nil {
		return err
	}
	for _, needed := range o.Needs {
		if err := r.add(from, needed, seen); err != nil {
			return err
		}
	}
	r.objects = append(r.objects, Object{o.Kind, key.Hash.String(), o.JSON})
	return nil
}

// Load reads the modules. It is like [Shader.Load].
func (r *Replay) Load() (*Recording, error) {
	objects := slices.Clone(r.objects)
	for i, b := range r.modules {
		var err error
		objects[i].Data, err = b.load()
		if err != nil {
			return nil, err
		}
	}
	return &Recording{Application: r.Application, Objects: objects}, nil
}
