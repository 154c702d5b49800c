package ir

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Parse reads the text form that [Shader.String] writes, and validates it.
//
// People may write it more loosely: values and blocks can have any name, only
// the blocks that a phi mentions need a label, a result is 32 bits wide unless
// it says otherwise, an else can be left out, and # starts a comment.
func Parse(text string) (*Shader, error) { return ParseFor(text, 64) }

// ParseFor is [Parse], with the size that a wave has unless the text gives one.
func ParseFor(text string, waveSize int) (*Shader, error) {
	s := NewShader(Interface{WaveSize: waveSize, Workgroup: [3]uint32{1, 1, 1}})
	p := &parser{
		b:      s.At(s.Entry().End()),
		values: map[string]*Value{}, blocks: map[string]*Block{}, variables: map[string]*Variable{},
	}
	for line := range strings.Lines(text) {
		p.line++
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(strings.ReplaceAll(line, ",", " ")); len(words) > 0 {
			p.statement(words)
		}
		if p.err != nil {
			return nil, p.err
		}
	}
	if len(p.open) > 0 {
		p.fail("a } is missing")
	}
	for _, src := range p.sources {
		p.line = src.line
		label, name, _ := strings.Cut(src.text, ":")
		if from, v := p.blocks[label], p.values[name]; from != nil && v != nil {
			src.phi.AddSource(from, v)
		} else {
			p.fail("unknown phi source %s", src.text)
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	s.UpdateCFG()
	return s, s.Validate()
}

type parser struct {
	b         *Builder
	line      int
	err       error // the first one
	open      []*Construct
	values    map[string]*Value
	blocks    map[string]*Block
	variables map[string]*Variable
	sources   []phiSource
}

// A phiSource waits for the end of the text, since it may refer forward.
type phiSource struct {
	phi  *Value
	text string
	line int
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("line %d: %s", p.line, fmt.Sprintf(format, args...))
	}
}

func (p *parser) statement(words []string) {
	switch first := words[0]; {
	case p.declaration(words):
	case strings.HasSuffix(first, ":") && len(words) == 1:
		p.blocks[strings.TrimSuffix(first, ":")] = p.b.Block
	case first == "}":
		p.close(words)
	case p.b.Block.Breaks():
		p.fail("code follows a break")
	case first == "if" || first == "loop":
		p.construct(words)
	default:
		p.instruction(words)
	}
}

func (p *parser) construct(words []string) {
	var c *Construct
	switch {
	case words[len(words)-1] != "{":
		p.fail("a { is missing")
		return
	case words[0] == "loop":
		c = p.b.Loop()
	case p.values[words[1]] == nil:
		p.fail("unknown value %s", words[1])
		return
	default:
		c = p.b.If(p.values[words[1]])
	}
	c.DontFlatten = slices.Contains(words, "dont_flatten")
	c.DontUnroll, c.Unroll = slices.Contains(words, "dont_unroll"), slices.Contains(words, "unroll")
	p.open = append(p.open, c)
}

func (p *parser) close(words []string) {
	if len(p.open) == 0 {
		p.fail("unmatched }")
		return
	}
	switch c := p.open[len(p.open)-1]; {
	case len(words) == 1:
		p.open = p.open[:len(p.open)-1]
		p.b.Leave(c)
	case strings.Join(words, " ") == "} else {" && p.b.Block.List == &c.Then:
		p.b.Else(c)
	default:
		p.fail("unexpected %s", words[1])
	}
}

func (p *parser) instruction(words []string) {
	name, t := "", Void
	if len(words) > 2 && words[1] == "=" {
		var typeName string
		name, typeName, _ = strings.Cut(words[0], ":")
		if typeName == "" {
			typeName = "32"
		}
		t, words = p.typ(typeName), words[2:]
	}
	op, ok := ParseOp(words[0])
	switch {
	case !ok || op == OpBranch:
		p.fail("unknown operation %s", words[0])
	case p.values[name] != nil:
		p.fail("%s is defined twice", name)
	case (name == "") != (ops[op].Result == nil):
		p.fail("%s has the wrong number of results", op)
	case op == OpBreak && !slices.ContainsFunc(p.open, func(c *Construct) bool { return c.IsLoop }):
		p.fail("break outside a loop")
	}
	if p.err != nil {
		return
	}
	v := p.b.Emit(op, t, Attr{})
	for _, word := range words[1:] {
		if op == OpPhi {
			p.sources = append(p.sources, phiSource{v, word, p.line})
		} else {
			p.operand(v, word)
		}
	}
	if name != "" {
		p.values[name] = v
	}
}

func (p *parser) operand(v *Value, word string) {
	switch key, value, _ := strings.Cut(word, "="); {
	case word[0] == '%' && p.values[word] != nil:
		v.addArg(p.values[word])
	case word[0] == '$' && p.variables[word] != nil:
		v.Var = p.variables[word]
	case word[0] == '%' || word[0] == '$':
		p.fail("unknown %s", word)
	case word[0] == '@':
		if id := p.number(word[1:]); int(id) >= len(p.b.Shader.Resources) {
			p.fail("unknown resource %s", word)
		} else if v.Res == nil {
			v.Res = p.b.Shader.Resources[id]
		} else {
			v.Sampler = p.b.Shader.Resources[id]
		}
	case word == "exact":
		v.Exact = true
	case word == "relaxed":
		v.Relaxed = true
	case key == "base":
		v.Base = p.number(value)
	case key == "combine":
		v.Combine = opsByName[value]
	case key == "with":
		v.Tex = TexArgs(p.bitSet(texArgNames, value))
	case key == "access":
		v.Access = Access(p.bitSet(accessNames, value))
	default:
		v.Imm = p.imm(v, word)
	}
}

func (p *parser) imm(v *Value, word string) uint64 {
	switch ops[v.Op].imm {
	case immConst:
		if x, ok := ParseConst(v.Type.Bits, word); ok {
			return x
		}
	case immSwizzle:
		if word[0] == '.' && len(word) <= 5 && strings.Trim(word[1:], "xyzw") == "" {
			var comps []int
			for _, c := range word[1:] {
				comps = append(comps, strings.IndexRune("xyzw", c))
			}
			return uint64(MakeSwizzle(comps...))
		}
	case immSysval:
		return uint64(p.choice(sysvalNames, word))
	case immAtomic:
		return uint64(p.choice(atomicNames, word))
	case immLeeway:
		return uint64(p.choice(leewayNames, word))
	case immBarrier:
		return p.bitSet(barrierNames, word)
	case immNumber:
		return uint64(p.number(word))
	}
	p.fail("unexpected %s", word)
	return 0
}

// ParseConst reads a boolean, an integer, or a float with a decimal point, as
// bits of a size.
func ParseConst(size uint8, text string) (uint64, bool) {
	if text == "true" || text == "false" {
		return truth(text == "true"), size == 1
	}
	if strings.Contains(text, ".") {
		x, err := strconv.ParseFloat(text, int(max(size, 32)))
		return FloatBits(size, x), err == nil && size >= 16
	}
	if n, err := strconv.ParseInt(text, 0, 64); err == nil && n < 0 {
		return uint64(n) & Ones(size), bits.Len64(uint64(^n)) < int(size)
	}
	n, err := strconv.ParseUint(text, 0, int(size))
	return n, err == nil
}

func (p *parser) number(text string) uint32 {
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		p.fail("%q is not a number", text)
	}
	return uint32(n)
}

func (p *parser) choice(names []string, text string) uint8 {
	i, ok := lookup[uint8](names, text)
	if !ok {
		p.fail("%q is none of %s", text, strings.Join(names, ", "))
	}
	return i
}

func (p *parser) bitSet(names []string, text string) uint64 {
	var mask uint64
	for name := range strings.SplitSeq(text, "+") {
		mask |= 1 << p.choice(names, name)
	}
	return mask
}

func (p *parser) typ(text string) Type {
	size, comps, isVector := strings.Cut(text, "x")
	t := Type{uint8(min(p.number(size), 255)), 1}
	if isVector {
		t.Comps = uint8(min(p.number(comps), 255))
	}
	if !t.valid() {
		p.fail("there is no type %s", text)
		return Word
	}
	return t
}
