package vulkan

import (
	"cmp"
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

//go:embed structures.txt
var structureText string

// A structure is a line of structures.txt.
type structure struct {
	name      string
	chained   bool // whether it starts with sType and pNext
	sType     uint32
	extension string
	members   []member
}

type member struct {
	name, typ string
	length    bool // whether it holds the length of name
	ignored   bool
}

// structures has each structure by its name, and by its sType in decimal.
var structures = sync.OnceValue(func() map[string]*structure {
	all := map[string]*structure{}
	for line := range strings.Lines(strings.ReplaceAll(structureText, "\n    ", " ")) {
		head, members, ok := strings.Cut(line, ": ")
		if !ok || line[0] == '#' {
			continue
		}
		words := append(strings.Fields(head), "", "")
		s := &structure{name: words[0], extension: words[2]}
		if sType, err := strconv.ParseUint(words[1], 10, 32); err == nil {
			s.chained, s.sType, all[words[1]] = true, uint32(sType), s
		}
		for text := range strings.FieldsSeq(members) {
			s.members = append(s.members, parseMember(text))
		}
		all[s.name] = s
	}
	return all
})

func parseMember(text string) member {
	if name, ok := strings.CutPrefix(text, "len("); ok {
		return member{name: strings.TrimSuffix(name, ")"), typ: "u32", length: true}
	}
	text, ignored := strings.CutPrefix(text, "!")
	name, typ, _ := strings.Cut(text, ":")
	return member{name: name, typ: cmp.Or(typ, "u32"), ignored: ignored}
}
