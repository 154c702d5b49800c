package vulkan

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// An encoder lays out Fossilize's JSON as C structures, as structures.txt says.
type encoder struct {
	arena
	handles    map[reference]uintptr
	extensions []string // those that the device has
}

// A reference is the kind and the hash of a recorded object.
type reference struct{ kind, hash string }

// An object is the members of a JSON object.
type object map[string]json.RawMessage

// A value is the bytes of a C value, and their alignment.
type value struct {
	bytes []byte
	align int
}

func integer(n uint64, size int) value {
	return value{binary.LittleEndian.AppendUint64(nil, n)[:size], size}
}

func pointer(p uintptr) value { return integer(uint64(p), 8) }

func (v *value) add(member value) {
	v.align = max(v.align, member.align)
	v.pad(member.align)
	v.bytes = append(v.bytes, member.bytes...)
}

func (v *value) pad(align int) {
	v.bytes = append(v.bytes, make([]byte, -len(v.bytes)&(max(align, 1)-1))...)
}

// pointerTo returns a pointer to a value or an array of them, or 0 for none.
func (e *encoder) pointerTo(typ string, text json.RawMessage) (uintptr, error) {
	elements := []json.RawMessage{text}
	if len(text) == 0 || text[0] == '[' || string(text) == "null" {
		elements = nil
		if err := decode(text, &elements); err != nil {
			return 0, err
		}
	}
	v, err := e.array(typ, elements)
	if err != nil || len(elements) == 0 {
		return 0, err
	}
	return e.place(v.bytes), nil
}

func (e *encoder) array(typ string, elements []json.RawMessage) (all value, err error) {
	for _, text := range elements {
		v, err := e.value(typ, text)
		if err != nil {
			return all, err
		}
		all.add(v)
	}
	return all, nil
}

// value encodes text, which is nil for a member that is not recorded.
func (e *encoder) value(typ string, text json.RawMessage) (value, error) {
	switch count, element, isArray := strings.Cut(typ, "*"); {
	case isArray && count == "":
		p, err := e.pointerTo(element, text)
		return pointer(p), err
	case isArray:
		n, _ := strconv.Atoi(count) // from structures.txt
		var elements []json.RawMessage
		if err := decode(text, &elements); err != nil {
			return value{}, err
		}
		return e.array(element, append(elements, make([]json.RawMessage, n)...)[:n])
	case typ[0] == '@':
		return e.handle(typ[1:], text)
	}
	switch typ {
	case "u16", "u32", "u64":
		bits, _ := strconv.Atoi(typ[1:])
		n, err := number(text)
		return integer(n, bits/8), err
	case "f32":
		var f float32
		err := decode(text, &f)
		return integer(uint64(math.Float32bits(f)), 4), err
	case "string":
		var s string
		err := decode(text, &s)
		return pointer(e.place([]byte(s))), err
	case "bytes":
		var b []byte
		err := decode(text, &b)
		return pointer(e.place(b)), err
	}
	// Fossilize writes a structure that holds only a list as that list.
	if len(text) > 0 && text[0] == '[' {
		return e.structure(structures()[typ], object{"elements": text}, 0)
	}
	var o object
	if err := decode(text, &o); err != nil {
		return value{}, err
	}
	return e.structure(structures()[typ], o, 0)
}

func (e *encoder) handle(kind string, text json.RawMessage) (value, error) {
	var hash string
	if err := decode(text, &hash); err != nil || strings.Trim(hash, "0") == "" {
		return pointer(0), err
	}
	h, ok := e.handles[reference{kind, hash}]
	if !ok {
		return value{}, fmt.Errorf("%s has no %s", kind, hash)
	}
	return pointer(h), nil
}

// structure encodes o, with next at the end of its chain.
func (e *encoder) structure(s *structure, o object, next uintptr) (v value, err error) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if name != "sType" && name != "pNext" && !slices.ContainsFunc(s.members, func(m member) bool { return m.name == name }) {
			return v, unsupported("cannot replay the member %s of %s", name, s.name)
		}
	}
	if s.chained {
		if next, err = e.chain(o["pNext"], next); err != nil {
			return v, err
		}
		v.add(integer(uint64(s.sType), 4))
		v.add(pointer(next))
	}
	for _, m := range s.members {
		field, err := e.member(m, o[m.name])
		if err != nil {
			return v, fmt.Errorf("%s: %w", m.name, err)
		}
		v.add(field)
	}
	v.pad(v.align)
	return v, nil
}

func (e *encoder) member(m member, text json.RawMessage) (value, error) {
	switch {
	case m.ignored:
		text = nil
	case m.length:
		var elements []json.RawMessage
		err := decode(text, &elements)
		return integer(uint64(len(elements)), 4), err
	}
	return e.value(m.typ, text)
}

func (e *encoder) chain(text json.RawMessage, next uintptr) (uintptr, error) {
	var links []object
	if err := decode(text, &links); err != nil {
		return 0, fmt.Errorf("pNext: %w", err)
	}
	for _, link := range slices.Backward(links) {
		s := structures()[string(link["sType"])]
		switch {
		case s == nil:
			return 0, unsupported("cannot replay the structure with sType %s", link["sType"])
		case s.extension != "" && !slices.Contains(e.extensions, s.extension):
			return 0, unsupported("the driver lacks %s", s.extension)
		}
		v, err := e.structure(s, link, next)
		if err != nil {
			return 0, err
		}
		next = e.place(v.bytes)
	}
	return next, nil
}

// decode leaves v alone if there is no text.
func decode[T any](text json.RawMessage, v *T) error {
	if len(text) == 0 {
		return nil
	}
	return json.Unmarshal(text, v)
}

// number returns the bits of an integer of either sign, or 0 if there is no text.
func number(text json.RawMessage) (n uint64, err error) {
	if len(text) > 0 && text[0] == '-' {
		var signed int64
		err = decode(text, &signed)
		return uint64(signed), err
	}
	err = decode(text, &n)
	return n, err
}
