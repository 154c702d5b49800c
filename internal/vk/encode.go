package vk

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/internal/vkstate"
)

// An encoder lays out Fossilize's JSON as C structures, as vkstate's table
// says. [vkstate.CheckDriver] has found all of the JSON in that table.
type encoder struct {
	Arena
	handles map[reference]uintptr
	// make creates an object that is not recorded by itself, given the name of its
	// type without "Vk".
	make func(object string, info uintptr) (uintptr, error)
}

// A reference is the kind and the hash of a recorded object.
type reference struct{ kind, hash string }

// An object is the members of a JSON object.
type object map[string]json.RawMessage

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
	return e.Place(v.bytes), nil
}

func (e *encoder) array(typ string, elements []json.RawMessage) (all Value, err error) {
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
func (e *encoder) value(typ string, text json.RawMessage) (Value, error) {
	switch count, element, isArray := strings.Cut(typ, "*"); {
	case isArray && count == "":
		p, err := e.pointerTo(element, text)
		return Pointer(p), err
	case isArray:
		n, _ := strconv.Atoi(count) // from the table
		var elements []json.RawMessage
		if err := decode(text, &elements); err != nil {
			return Value{}, err
		}
		return e.array(element, append(elements, make([]json.RawMessage, n)...)[:n])
	case typ[0] == '@':
		return e.handle(typ[1:], text)
	}
	if set := vkstate.Load().Sets[typ]; set != nil {
		n, err := number(text)
		return integer(n, set.Bytes), err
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
		return Pointer(e.Place([]byte(s))), err
	case "bytes":
		var b []byte
		err := decode(text, &b)
		return Pointer(e.Place(b)), err
	}
	s := vkstate.Load().Structures[typ]
	// Fossilize writes a structure that holds only a list as that list.
	if len(text) > 0 && text[0] == '[' {
		return e.structure(s, object{s.Members[0].Name: text}, 0)
	}
	var o object
	if err := decode(text, &o); err != nil {
		return Value{}, err
	}
	if s.Union {
		return e.union(s, o)
	}
	return e.structure(s, o, 0)
}

func (e *encoder) handle(kind string, text json.RawMessage) (Value, error) {
	var hash string
	if err := decode(text, &hash); err != nil || strings.Trim(hash, "0") == "" {
		return Pointer(0), err
	}
	h, ok := e.handles[reference{kind, hash}]
	if !ok {
		return Value{}, fmt.Errorf("%s has no %s", kind, hash)
	}
	return Pointer(h), nil
}

// structure encodes o, with next at the end of its chain.
func (e *encoder) structure(s *vkstate.Structure, o object, next uintptr) (Value, error) {
	var v Value
	if s.Chained {
		first, err := e.chain(o["pNext"], next)
		if err != nil {
			return v, err
		}
		v.add(integer(uint64(s.SType), 4))
		v.add(Pointer(first))
	}
	for _, m := range s.Members {
		field, err := e.member(m, o[m.Name])
		if err != nil {
			return v, fmt.Errorf("%s: %w", m.Name, err)
		}
		v.add(field)
	}
	v.pad(v.align)
	return v, nil
}

// union encodes the one member that o has, in room for the largest.
func (e *encoder) union(s *vkstate.Structure, o object) (Value, error) {
	var v Value
	size := 0
	for _, m := range s.Members {
		field, err := e.member(m, o[m.Name])
		if err != nil {
			return v, fmt.Errorf("%s: %w", m.Name, err)
		}
		if o[m.Name] != nil {
			v.bytes = field.bytes
		}
		size, v.align = max(size, len(field.bytes)), max(v.align, field.align)
	}
	v.bytes = append(v.bytes, make([]byte, size-len(v.bytes))...)
	v.pad(v.align)
	return v, nil
}

func (e *encoder) member(m vkstate.Member, text json.RawMessage) (Value, error) {
	switch {
	case m.Zero:
		text = nil
	case m.Length:
		var elements []json.RawMessage
		err := decode(text, &elements)
		return integer(uint64(len(elements)), 4), err
	}
	return e.value(m.Type, text)
}

func (e *encoder) chain(text json.RawMessage, next uintptr) (uintptr, error) {
	var links []object
	if err := decode(text, &links); err != nil {
		return 0, fmt.Errorf("pNext: %w", err)
	}
	for _, link := range slices.Backward(links) {
		sType, err := number(link["sType"])
		if err != nil {
			return 0, err
		}
		s := vkstate.Load().BySType[uint32(sType)]
		if s.Name == "VkSamplerYcbcrConversionCreateInfo" {
			s, link, err = e.convertYcbcr(s, link)
		}
		if err != nil {
			return 0, err
		}
		v, err := e.structure(s, link, next)
		if err != nil {
			return 0, err
		}
		next = e.Place(v.bytes)
	}
	return next, nil
}

// convertYcbcr makes the conversion that a sampler's chain describes, and returns
// the structure that refers to it.
func (e *encoder) convertYcbcr(s *vkstate.Structure, o object) (*vkstate.Structure, object, error) {
	info, err := e.structure(s, o, 0)
	if err != nil {
		return nil, nil, err
	}
	handle, err := e.make("SamplerYcbcrConversion", e.Place(info.bytes))
	return vkstate.Load().Structures["VkSamplerYcbcrConversionInfo"], object{"conversion": fmt.Append(nil, handle)}, err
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
