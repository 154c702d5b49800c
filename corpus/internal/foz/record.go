package foz

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// A record is the JSON of an entry: one object, under its kind and its hash.
type record struct {
	ShaderModules       map[Hash]*module
	RenderPasses        map[Hash]*RenderPass
	RenderPasses2       map[Hash]*RenderPass
	GraphicsPipelines   map[Hash]*Pipeline
	ComputePipelines    map[Hash]*Pipeline
	RaytracingPipelines map[Hash]*Pipeline

	binary []byte // what follows the JSON
}

var errNoObject = errors.New("the entry does not hold the object that it names")

func (e Entry) record(r io.ReaderAt) (*record, error) {
	payload, err := e.payload(r)
	if err != nil {
		return nil, err
	}
	text, binary, _ := bytes.Cut(payload, []byte{0})
	rec := &record{binary: binary}
	if err := json.Unmarshal(text, rec); err != nil {
		return nil, fmt.Errorf("malformed JSON: %w", err)
	}
	return rec, nil
}
