package foz

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// An Object is an entry's state, as it is recorded.
type Object struct {
	Kind string // the member of the entry that holds it, such as "samplers"
	JSON json.RawMessage
	// Needs lists the objects that it refers to, but for a base pipeline,
	// which is only a hint.
	Needs []Key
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

// Object reads an entry of the archive r that is not a module.
func (e Entry) Object(r io.ReaderAt) (*Object, error) {
	payload, err := e.payload(r)
	if err != nil {
		return nil, err
	}
	text, _, _ := bytes.Cut(payload, []byte{0})
	var members map[string]json.RawMessage
	if err := json.Unmarshal(text, &members); err != nil {
		return nil, fmt.Errorf("malformed JSON: %w", err)
	}
	if e.Tag == TagApplication {
		return &Object{Kind: "application", JSON: text}, nil
	}
	for kind, member := range members {
		var byHash map[Hash]json.RawMessage
		if json.Unmarshal(member, &byHash) != nil || byHash[e.Hash] == nil {
			continue
		}
		var refs references
		if err := json.Unmarshal(byHash[e.Hash], &refs); err != nil {
			return nil, fmt.Errorf("malformed JSON: %w", err)
		}
		return &Object{kind, byHash[e.Hash], refs.keys(e.Tag)}, nil
	}
	return nil, errNoObject
}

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
