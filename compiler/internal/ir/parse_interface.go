package ir

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
)

// settings are the words of a declaration after its fixed ones: key=value, or
// a key alone.
type settings map[string]string

func (s settings) has(key string) bool { _, ok := s[key]; return ok }

// declarations gives the number of each one's fixed words, and the keys of its settings.
var declarations = map[string]struct {
	fixed int
	keys  string
}{
	"shader":    {2, "wave workgroup shared scratch feeds_ring flush keep keep_specials round_to_even round_to_zero prolog epilog depth_in_epilog unoptimised null_descriptors after vertices invocations corners emitted"},
	"push":      {2, ""},
	"constants": {2, ""},
	"resource":  {3, "set binding count arrayed multisampled robust measured layout dim texel"},
	"input":     {3, "format binding offset per_instance divisor"},
	"target":    {2, "format mask"},
	"var":       {3, "len"},
}

// declaration parses a line that declares part of the interface, and reports
// whether it was one.
func (p *parser) declaration(words []string) bool {
	fixed, keys := declarations[words[0]].fixed, strings.Fields(declarations[words[0]].keys)
	if fixed == 0 {
		return false
	}
	if len(words) < fixed {
		p.fail("incomplete %s declaration", words[0])
		return true
	}
	set := settings{}
	for _, word := range words[fixed:] {
		key, value, _ := strings.Cut(word, "=")
		if !slices.Contains(keys, key) {
			p.fail("%s has no setting %s", words[0], key)
		}
		set[key] = value
	}
	switch s := p.b.Shader; words[0] {
	case "shader":
		p.header(Stage(p.choice(stageNames, words[1])), set)
	case "push":
		s.Push = p.layout(words[1])
	case "constants":
		var err error
		s.Constants, err = hex.DecodeString(words[1])
		if err != nil {
			p.fail("%v", err)
		}
	case "resource":
		s.Resources = append(s.Resources, p.resource(words, set))
	case "input":
		s.Inputs = append(s.Inputs, Input{
			Location: p.number(words[1]), Kind: Kind(p.choice(kindNames, words[2])), Format: Format(p.setting(set, "format", 0)),
			Binding: p.setting(set, "binding", 0), Offset: p.setting(set, "offset", 0), PerInstance: set.has("per_instance"),
			Divisor: p.setting(set, "divisor", 0),
		})
	case "target":
		s.Targets = append(s.Targets, Target{p.number(words[1]), Format(p.setting(set, "format", 0)), uint8(p.setting(set, "mask", 15))})
	case "var":
		// Keep the number of a printed variable, past any that were not printed.
		for id := 0; digits.MatchString(words[1]) && id < int(p.number(words[1][1:])); id++ {
			if id == len(s.Variables) {
				s.NewVariable(Word, 1)
			}
		}
		p.variables[words[1]] = s.NewVariable(p.typ(words[2]), p.setting(set, "len", 1))
	}
	return true
}

var digits = regexp.MustCompile(`^\$\d{1,6}$`)

func (p *parser) setting(set settings, key string, absent uint32) uint32 {
	if !set.has(key) {
		return absent
	}
	return p.number(set[key])
}

func (p *parser) header(stage Stage, set settings) {
	s := p.b.Shader
	s.Stage, s.WaveSize = stage, int(p.setting(set, "wave", uint32(s.WaveSize)))
	s.SharedBytes, s.ScratchBytes = p.setting(set, "shared", 0), p.setting(set, "scratch", 0)
	s.FeedsRing, s.FlushDenormals = set.has("feeds_ring"), p.setting(set, "flush", 0)
	s.Prolog, s.Epilog, s.DepthInEpilog = set.has("prolog"), set.has("epilog"), set.has("depth_in_epilog")
	s.Unoptimised, s.NullDescriptors = set.has("unoptimised"), set.has("null_descriptors")
	s.KeepDenormals, s.RoundToZero = p.setting(set, "keep", 0), p.setting(set, "round_to_zero", 0)
	s.KeepSpecials, s.RoundToEven = p.setting(set, "keep_specials", 0), p.setting(set, "round_to_even", 0)
	if s.WaveSize != 32 && s.WaveSize != 64 {
		p.fail("a wave has 32 or 64 lanes")
	}
	if set.has("after") {
		s.Merge = Merge{
			First: Stage(p.choice(stageNames, set["after"])), Vertices: p.setting(set, "vertices", 1), Invocations: p.setting(set, "invocations", 1),
			Corners: p.setting(set, "corners", 0), Emitted: p.setting(set, "emitted", 0),
		}
	}
	if set.has("workgroup") {
		for i, n := range strings.SplitN(set["workgroup"], "x", 3) {
			s.Workgroup[i] = p.number(n)
		}
	}
}

func (p *parser) resource(words []string, set settings) *Resource {
	r := &Resource{
		ID: len(p.b.Shader.Resources), Kind: ResourceKind(p.choice(resourceKindNames, words[2])),
		Set: p.setting(set, "set", 0), Count: p.setting(set, "count", 1),
		Arrayed: set.has("arrayed"), Multisampled: set.has("multisampled"), Robust: set.has("robust"), Measured: set.has("measured"),
	}
	r.Binding = p.setting(set, "binding", uint32(r.ID))
	if int(p.number(strings.TrimPrefix(words[1], "@"))) != r.ID {
		p.fail("the next resource is @%d", r.ID)
	}
	if set.has("layout") {
		r.Layout = p.layout(set["layout"])
	}
	if set.has("dim") {
		r.Dim = Dim(p.choice(dimNames, set["dim"]))
	}
	if set.has("texel") {
		r.Texel = Kind(p.choice(kindNames, set["texel"]))
	}
	return r
}

func (p *parser) layout(text string) Layout {
	l, rest := p.layoutPrefix(text, 0)
	if rest != "" {
		p.fail("unexpected %q in a layout", rest)
	}
	return l
}

var (
	layoutHead   = regexp.MustCompile(`^(\d+):(?:\(|([a-z]+)(8|16|32|64))`)
	layoutRepeat = regexp.MustCompile(`^\[(\d+)\*(\d+)\]`)
)

const maxLayoutDepth = 256

// layoutPrefix parses the layout at the start of text, and returns the rest.
func (p *parser) layoutPrefix(text string, depth int) (l Layout, rest string) {
	head := layoutHead.FindStringSubmatch(text)
	if head == nil || depth > maxLayoutDepth {
		p.fail("malformed layout")
		return l, ""
	}
	l.Offset, rest = p.number(head[1]), text[len(head[0]):]
	if head[2] != "" {
		l.Kind, l.Bits = Kind(p.choice(kindNames, head[2])), uint8(p.number(head[3]))
	} else {
		for p.err == nil && !strings.HasPrefix(rest, ")") {
			var field Layout
			field, rest = p.layoutPrefix(strings.TrimPrefix(rest, "+"), depth+1)
			l.Fields = append(l.Fields, field)
		}
		rest = strings.TrimPrefix(rest, ")")
	}
	if repeat := layoutRepeat.FindStringSubmatch(rest); repeat != nil {
		l.Count, l.Stride, rest = p.number(repeat[1]), p.number(repeat[2]), rest[len(repeat[0]):]
	}
	return l, rest
}
