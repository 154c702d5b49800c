package foz

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/shaderstat/shaderstat/internal/vkstate"
)

// An Object is an entry's state, as it is recorded.
type Object struct {
	Kind string // the member of the entry that holds it, such as "samplers"
	JSON []byte
	// Needs lists the objects that it refers to, but for a base pipeline,
	// which is only a hint.
	Needs []Key

	references references
	binary     []byte // what follows the JSON
}

// references is the union of the members by which objects refer to others.
type references struct {
	Bindings           []struct{ ImmutableSamplers []Hash }
	SetLayouts         []Hash
	Layout, RenderPass Hash
	Stage              struct{ Module Hash }
	Stages             []struct{ Module Hash }
	PNext              []struct{ Libraries []Hash }
	LibraryInfo        struct{ Libraries []Hash }
}

var errNoObject = errors.New("the entry does not hold the object that it names")

// Object reads an entry of the archive r that is not a module.
func (e Entry) Object(r io.ReaderAt) (*Object, error) {
	if e.Tag == TagApplication {
		payload, err := e.payload(r)
		text, _, _ := bytes.Cut(payload, []byte{0})
		return &Object{Kind: "application", JSON: text}, err
	}
	refs, o, err := decode[references](e, r)
	if err != nil {
		return nil, err
	}
	o.references, o.Needs = *refs, refs.keys(e.Tag)
	return o, nil
}

// decode reads the one object of an entry, which stands under its kind and its
// hash, both as a T and as it is recorded.
func decode[T any](e Entry, r io.ReaderAt) (*T, *Object, error) {
	payload, err := e.payload(r)
	if err != nil {
		return nil, nil, err
	}
	text, binary, _ := bytes.Cut(payload, []byte{0})
	var entry struct {
		Version int                                `json:"version"`
		Kinds   map[string]map[Hash]jsontext.Value `json:",unknown"`
	}
	if err := jsonv2.Unmarshal(text, &entry, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, nil, fmt.Errorf("malformed JSON: %w", err)
	}
	for kind, byHash := range entry.Kinds {
		if byHash[e.Hash] == nil || vkstate.Kinds[kind] == "" {
			continue
		}
		decoded := new(T)
		if err := json.Unmarshal(byHash[e.Hash], decoded); err != nil {
			return nil, nil, fmt.Errorf("malformed JSON: %w", err)
		}
		return decoded, &Object{Kind: kind, JSON: byHash[e.Hash], binary: binary}, nil
	}
	return nil, nil, errNoObject
}

// Check fails if the object has state that the embedded compiler neither honours
// nor can do without.
func (o *Object) Check() error { return vkstate.CheckCompiler(vkstate.Kinds[o.Kind], o.JSON) }

// keys returns what an object with a tag refers to.
func (r *references) keys(own Tag) (keys []Key) {
	add := func(tag Tag, hashes ...Hash) {
		for _, h := range hashes {
			if h != 0 {
				keys = append(keys, Key{tag, h})
			}
		}
	}
	for _, b := range r.Bindings {
		add(TagSampler, b.ImmutableSamplers...)
	}
	add(TagSetLayout, r.SetLayouts...)
	add(TagLayout, r.Layout)
	add(TagRenderPass, r.RenderPass)
	for _, s := range append(r.Stages, r.Stage) {
		add(TagModule, s.Module)
	}
	for _, e := range append(r.PNext, r.LibraryInfo) {
		add(own, e.Libraries...)
	}
	return keys
}
