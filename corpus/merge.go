package corpus

import (
	"crypto/sha256"
	"slices"
)

// Merged returns the corpus as AMD's hardware runs it: see [Shader.Merged].
func (c *Corpus) Merged() *Corpus {
	if !slices.ContainsFunc(c.Shaders, func(s Shader) bool { return s.secondHalf() != nil }) {
		return c
	}
	shaders := make([]Shader, len(c.Shaders))
	for i, s := range c.Shaders {
		shaders[i] = s.Merged()
	}
	slices.SortFunc(shaders, compareIdentities)
	shaders = slices.CompactFunc(shaders, func(a, b Shader) bool { return compareIdentities(a, b) == 0 })
	return &Corpus{Shaders: shaders, Problems: c.Problems}
}

// Merged returns the shader that runs both a pipeline's tessellation control or geometry
// stage and the one before it, if s is one of those, and otherwise s. Its Stage is
// vs_tcs, vs_gs or tes_gs, as that of a driver's executable is.
func (s Shader) Merged() Shader {
	second := s.secondHalf()
	if second == nil {
		return s
	}
	first := second.feeder
	s.Stage, s.Size = first.stage+"_"+second.stage, first.code.size+second.code.size
	s.Digest, s.Source = digestOfPair(first.digest(), second.digest()), digestOfPair(first.source(), second.source())
	s.input, s.merged = second, true
	return s
}

// secondHalf returns the later of two stages that are merged, if s is either.
func (s Shader) secondHalf() *lazyInput {
	switch l := s.input; {
	case s.Err != nil || l == nil:
	case l.feeder != nil:
		return l
	case l.next != nil && l.next.feeder == l:
		return l.next
	}
	return nil
}

func merges(first, second string) bool {
	return first == "vs" && second == "tcs" || (first == "vs" || first == "tes") && second == "gs"
}

func digestOfPair(a, b Digest) Digest { return sha256.Sum256(append(a[:], b[:]...)) }
