package compiler

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/link"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// maxSummaries keeps a linker's memory to a few megabytes.
const maxSummaries = 4096

// A linker remembers the stages that it has studied, so that a module is not
// translated again for each neighbour that it has.
type linker struct {
	hardware spirv.Hardware
	lines    bool // whether translation follows them

	mutex     sync.Mutex
	summaries map[[sha256.Size]byte]*link.Summary // nil for a stage that is broken
}

// isLinked reports whether s is on one side of a rasteriser whose other side is
// known. A mesh shader can index and read back its outputs, so they stay put.
func isLinked(s shader.Input) bool {
	p := s.Pipeline
	if p == nil || !p.Linked {
		return false
	}
	producer, fragment := sides(s)
	return producer != nil && slices.Contains([]string{"vs", "tes", "gs"}, producer.Stage) && (fragment == nil || fragment.Stage == "fs")
}

func sides(s shader.Input) (producer, fragment *shader.Module) {
	if s.Module.Stage == "fs" {
		return s.Pipeline.Previous, &s.Module
	}
	return &s.Module, s.Pipeline.Next
}

// translate returns the IR of a shader that [isLinked]. If its neighbour is
// broken, that fails when it is compiled itself, and this one is left unlinked.
func (l *linker) translate(s shader.Input) (*ir.Shader, error) {
	producer, fragment := sides(s)
	if s.Module.Stage == "gs" {
		return l.translateGeometry(s)
	}
	code, err := l.unlinked(s, nil)
	if err != nil {
		return nil, err
	}
	var plan *link.Plan
	if code.Stage == ir.Fragment {
		plan = newPlan(l.summary(producer, s.Pipeline, nil), l.summary(fragment, s.Pipeline, code))
	} else {
		plan = newPlan(l.summary(producer, s.Pipeline, code), l.summary(fragment, s.Pipeline, nil))
	}
	if plan == nil {
		return l.unlinked(s, spirv.Mentioned(s.Pipeline))
	}
	plan.Apply(code)
	return code, nil
}

// translateGeometry only prunes and packs: the outputs differ from vertex to vertex.
// Where they stay in a ring, packing is left to whatever exports them.
func (l *linker) translateGeometry(s shader.Input) (*ir.Shader, error) {
	plan := newPlan(link.Opaque(), l.summary(s.Pipeline.Next, s.Pipeline, nil))
	if plan == nil {
		return l.unlinked(s, spirv.Mentioned(s.Pipeline))
	}
	code, err := l.unlinked(s, plan.Carries)
	if err == nil {
		plan.Apply(code)
	}
	return code, err
}

func newPlan(producer, fragment *link.Summary) *link.Plan {
	if producer == nil || fragment == nil {
		return nil
	}
	return link.NewPlan(producer, fragment)
}

// summary studies a stage, whose IR may be at hand. It returns nil if the stage
// cannot be translated.
func (l *linker) summary(m *shader.Module, p *shader.Pipeline, translated *ir.Shader) *link.Summary {
	switch {
	case m == nil:
		return new(link.Summary)
	case m.Stage == "gs":
		return link.Opaque()
	}
	// The state of vertex input does not bear on a summary, nor that of the
	// fragment shader on its producer's.
	state := shader.Pipeline{Multiview: p.Multiview}
	if m.Stage == "fs" {
		state = *p
		state.Next, state.Previous, state.Attributes, state.Prolog, state.NoPoints = nil, nil, nil, false, false
	}
	key := digest(m, &state)
	l.mutex.Lock()
	summary, known := l.summaries[key]
	l.mutex.Unlock()
	if known {
		return summary
	}
	if translated == nil {
		translated, _ = l.unlinked(shader.Input{Module: *m, Pipeline: &state}, nil)
	}
	if translated != nil {
		summary = link.Summarize(translated)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.summaries == nil || len(l.summaries) == maxSummaries {
		l.summaries = map[[sha256.Size]byte]*link.Summary{}
	}
	l.summaries[key] = summary
	return summary
}

func digest(m *shader.Module, state *shader.Pipeline) [sha256.Size]byte {
	h := sha256.New()
	_, _ = fmt.Fprintf(h, "%q %q %d %t %v\n", m.Entry, m.Stage, m.SubgroupSize, m.ViewIsDevice, state)
	for _, id := range slices.Sorted(maps.Keys(m.Specialization)) {
		_, _ = fmt.Fprintf(h, "%d %x\n", id, m.Specialization[id])
	}
	h.Write([]byte{0})
	h.Write(m.SPIRV)
	return [sha256.Size]byte(h.Sum(nil))
}
