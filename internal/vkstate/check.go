package vkstate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Refusal names recorded state that cannot be acted on. Any other error of this
// package means that a recording is malformed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// CheckCompiler fails unless the embedded compiler honours or needs none of a
// recorded structure.
func CheckCompiler(structure string, text []byte) error {
	return check(structure, text, func(item *Item, owner string) error {
		if item.Class != Refused {
			return nil
		}
		return Refusal(strings.TrimSuffix(item.Name+" in "+owner, " in "))
	})
}

// CheckDriver fails unless a driver that has some extensions can be given all of
// a recorded structure.
func CheckDriver(structure string, text []byte, extensions []string) error {
	has := func(extension string) bool { return slices.Contains(extensions, extension) }
	return check(structure, text, func(item *Item, _ string) error {
		if item.Extensions == nil || slices.ContainsFunc(item.Extensions, has) {
			return nil
		}
		return Refusal(fmt.Sprintf("the driver lacks %s, for %s", item.Extensions[0], item.Name))
	})
}

// A checker walks JSON beside the table. It shows judge each structure, each
// value of a set and each member that is not zero, with the structure that has it.
type checker struct {
	*Table
	in    *jsontext.Decoder
	judge func(item *Item, owner string) error
}

func check(structure string, text []byte, judge func(item *Item, owner string) error) error {
	c := checker{Load(), jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true)), judge}
	return c.value(&Member{Type: structure}, "")
}

// value checks the next value, which is of a member or an element of it.
func (c *checker) value(m *Member, owner string) error {
	typ := m.Type[strings.IndexByte(m.Type, '*')+1:]
	s := c.Structures[typ]
	kind := c.in.PeekKind()
	switch {
	case kind == '[' && s != nil && len(s.Members) == 2 && s.Members[0].Length && !s.Chained:
		return c.elements(func() error { return c.value(&Member{Type: s.Members[1].Type}, owner) })
	case kind == '[':
		return c.elements(func() error { return c.value(m, owner) })
	case kind == '{' && s != nil:
		return c.structure(s)
	}
	text, err := c.in.ReadValue()
	switch {
	case err != nil:
		return err
	case kind == 'n':
		return nil
	case s != nil || kind == '{':
		return fmt.Errorf("%s of %s has the wrong type", m.Name, owner)
	case c.Sets[typ] != nil:
		return c.number(c.Sets[typ], string(text), owner)
	case string(text) != "0":
		return c.judge(&m.Item, owner)
	}
	return nil
}

// elements calls next for each element of an array, or each member of an object.
func (c *checker) elements(next func() error) error {
	if _, err := c.in.ReadToken(); err != nil {
		return err
	}
	for c.in.PeekKind() != ']' && c.in.PeekKind() != '}' {
		if err := next(); err != nil {
			return err
		}
	}
	_, err := c.in.ReadToken()
	return err
}

func (c *checker) structure(s *Structure) error {
	if err := c.judge(&s.Item, ""); err != nil {
		return err
	}
	return c.elements(func() error {
		token, err := c.in.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		m := s.Member(name)
		switch {
		case m != nil:
			return c.value(m, s.Name)
		case name == "pNext" && s.Chained && c.in.PeekKind() == '[':
			return c.elements(func() error { return c.link(s.Name) })
		case name == "sType" && s.Chained, name == "pNext" && c.in.PeekKind() == 'n':
			return c.in.SkipValue()
		}
		return Refusal(fmt.Sprintf("unknown member %q of %s", name, s.Name))
	})
}

// link checks the next structure of a chain.
func (c *checker) link(owner string) error {
	text, err := c.in.ReadValue()
	if err != nil {
		return err
	}
	var head struct{ SType uint32 }
	if err := json.Unmarshal(text, &head); err != nil {
		return err
	}
	s := c.BySType[head.SType]
	if s == nil || head.SType < firstExtension {
		return Refusal(fmt.Sprintf("unknown structure %d in the chain of %s", head.SType, owner))
	}
	return check(s.Name, text, c.judge)
}

// firstExtension is the least sType of a structure that extends another.
const firstExtension = 1_000_000_000

func (c *checker) number(set *Set, text, owner string) error {
	n, err := strconv.ParseUint(text, 10, 8*set.Bytes)
	if err != nil {
		return fmt.Errorf("%s in %s is not one of the %s", text, owner, set.Name)
	}
	for i := range set.Values {
		v := &set.Values[i]
		switch {
		case !set.Flags && v.Number == n:
			return c.judge(&v.Item, owner)
		case set.Flags && v.Number&n != 0:
			if err := c.judge(&v.Item, owner); err != nil {
				return err
			}
			n &^= v.Number
		}
	}
	switch {
	case !set.Flags:
		return Refusal(fmt.Sprintf("unknown value %d in %s", n, owner))
	case n != 0:
		return Refusal(fmt.Sprintf("unknown flags %#x in %s", n, owner))
	}
	return nil
}
