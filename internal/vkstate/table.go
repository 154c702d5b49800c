// Package vkstate knows the Vulkan state that Fossilize records. Its one table,
// state.txt, gives the layout in which a driver takes each structure, and says
// whether the embedded compiler honours, needs no, or refuses each part.
package vkstate

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed state.txt
var tableText string

// A Class says what a piece of state means to the embedded compiler.
type Class uint8

// The classes.
const (
	Neutral  Class = iota // it cannot change the code
	Honoured              // it changes the code
	Refused               // it is a named failure
)

// An Item is what structures, members and values have in common.
type Item struct {
	Name  string
	Class Class
	// Extensions lists those of which a driver must have one, if any.
	Extensions []string
}

// A Structure is a struct or a union of C.
type Structure struct {
	Item
	Union   bool
	Chained bool // whether it starts with sType and pNext
	SType   uint32
	Members []Member
}

// A Member is a field of a structure, under the name that Fossilize gives it.
type Member struct {
	Item
	Type   string // as state.txt writes it
	Length bool   // whether it holds the length of the array Name
	Zero   bool   // whether a driver is given zero, whatever is recorded
}

// Member returns the member that is recorded under a name, or nil.
func (s *Structure) Member(name string) *Member {
	for i := range s.Members {
		if m := &s.Members[i]; m.Name == name && !m.Length {
			return m
		}
	}
	return nil
}

// A Set is the values of an enumeration, or the bits of some flags.
type Set struct {
	Name   string
	Flags  bool
	Bytes  int
	Values []Value
}

// A Value is one of a set.
type Value struct {
	Item
	Number uint64
}

// A Table is the content of state.txt.
type Table struct {
	Structures map[string]*Structure
	BySType    map[uint32]*Structure
	Sets       map[string]*Set
}

// Load returns the table, which must not be modified.
var Load = sync.OnceValue(func() *Table {
	t := &Table{map[string]*Structure{}, map[uint32]*Structure{}, map[string]*Set{}}
	for line := range strings.Lines(strings.ReplaceAll(tableText, "\n    ", " ")) {
		head, body, found := strings.Cut(line, ": ")
		if !found || line[0] == '#' {
			continue
		}
		words := strings.Fields(head)
		switch kind := words[0]; kind {
		case "struct", "union":
			t.addStructure(kind == "union", words[1:], strings.Fields(body))
		default:
			t.addSet(kind == "flags", words[1:], strings.Fields(body))
		}
	}
	return t
})

func (t *Table) addStructure(union bool, head, members []string) {
	s := &Structure{Item: parseItem(head[0]), Union: union, Chained: len(head) > 1}
	if s.Chained {
		s.SType = uint32(parseNumber(head[1]))
		t.BySType[s.SType] = s
	}
	if len(head) > 2 {
		s.Extensions = strings.Split(head[2], "|")
	}
	for _, text := range members {
		s.Members = append(s.Members, parseMember(text))
	}
	t.Structures[s.Name] = s
}

func (t *Table) addSet(flags bool, head, values []string) {
	s := &Set{Name: head[0], Flags: flags, Bytes: 4}
	if len(head) > 1 {
		s.Bytes, s.Values = 8, slices.Clone(t.Sets[head[1]].Values)
	}
	for _, text := range values {
		name, rest, _ := strings.Cut(text, "=")
		number, extensions, needsOne := strings.Cut(rest, "@")
		v := Value{parseItem(name), parseNumber(number)}
		if needsOne {
			v.Extensions = strings.Split(extensions, "|")
		}
		s.Values = append(s.Values, v)
	}
	t.Sets[s.Name] = s
}

func parseMember(text string) Member {
	if strings.HasPrefix(text, "len(") {
		return Member{Item: Item{Name: text[len("len(") : len(text)-1]}, Type: "u32", Length: true}
	}
	text, zero := strings.CutPrefix(text, "!")
	name, typ, _ := strings.Cut(text, ":")
	return Member{Item: parseItem(name), Type: cmp.Or(typ, "u32"), Zero: zero}
}

func parseItem(text string) Item {
	switch text[0] {
	case '+':
		return Item{Name: text[1:], Class: Honoured}
	case '-':
		return Item{Name: text[1:], Class: Refused}
	}
	return Item{Name: text}
}

func parseNumber(text string) uint64 {
	n, err := strconv.ParseUint(text, 0, 64)
	if err != nil {
		panic("state.txt: " + err.Error())
	}
	return n
}

// Kinds gives the structure that describes each kind of object, by the name under
// which an archive's entry holds it.
var Kinds = map[string]string{
	"samplers":            "VkSamplerCreateInfo",
	"setLayouts":          "VkDescriptorSetLayoutCreateInfo",
	"pipelineLayouts":     "VkPipelineLayoutCreateInfo",
	"shaderModules":       "VkShaderModuleCreateInfo",
	"renderPasses":        "VkRenderPassCreateInfo",
	"renderPasses2":       "VkRenderPassCreateInfo2",
	"graphicsPipelines":   "VkGraphicsPipelineCreateInfo",
	"computePipelines":    "VkComputePipelineCreateInfo",
	"raytracingPipelines": "VkRayTracingPipelineCreateInfoKHR",
}
