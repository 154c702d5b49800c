package batch

import (
	"slices"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness/internal/worker"
)

// A unit is the shaders that one job compiles: one, or the stages of a pipeline.
type unit struct {
	shaders []corpus.Shader
	source  int // an index of Batch.sources
}

// A source is an input that one or more units have.
type source struct {
	digest  db.Digest
	first   *corpus.Shader
	size    int
	shaders int

	replay *corpus.Replay // nil for a shader by itself
	broken error          // why a pipeline has no replay
}

// NameOf returns the name that a shader has in runs.
func NameOf(s *corpus.Shader) db.Shader { return db.Shader{App: s.App, Name: s.Name, Stage: s.Stage} }

// newSource returns the input of a shader, or that of its pipeline.
func newSource(s *corpus.Shader, pipeline bool) source {
	src := source{digest: db.Digest(s.Digest[:]), first: s}
	if pipeline {
		src.replay, src.broken = s.Replay()
	}
	switch {
	case src.broken != nil:
		src.digest = db.Digest{}
	case src.replay != nil:
		src.digest = db.Digest(src.replay.Digest[:])
	}
	return src
}

// divide divides a corpus into units, and finds their distinct sources.
func (b *Batch) divide(pipelines bool) {
	for rest := b.corpus.Shaders; len(rest) > 0; {
		src, n := newSource(&rest[0], pipelines), 1
		if src.replay != nil || src.broken != nil {
			n = slices.IndexFunc(rest, func(s corpus.Shader) bool { return s.App != rest[0].App || s.Pipeline() != rest[0].Pipeline() })
			if n < 0 {
				n = len(rest)
			}
		}
		i, seen := b.sourceOf[src.digest]
		if !seen || src.broken != nil {
			for _, s := range rest[:n] {
				src.size += s.Size
			}
			i, b.sources = len(b.sources), append(b.sources, src)
			b.sourceOf[src.digest] = i
		}
		b.sources[i].shaders += n
		b.units, rest = append(b.units, unit{rest[:n], i}), rest[n:]
	}
}

// application tells apart the sources that cannot share a Vulkan device.
func (s *source) application() string {
	if s.replay == nil {
		return ""
	}
	return s.replay.Application
}

func (s *source) load() (loaded worker.Source, err error) {
	switch {
	case s.broken != nil:
		err = s.broken
	case s.replay != nil:
		loaded.Recording, err = s.replay.Load()
	default:
		loaded.Input, err = s.first.Load()
	}
	return loaded, err
}
