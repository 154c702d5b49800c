// Package tomlfile reads the TOML that users write: strictly, and with errors that
// give the place.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode takes the byte order marks and the UTF-16 that Windows programs write. For a
// key that T does not have, it adds the advice of explain.
func Decode[T any](text []byte, explain func(unknown toml.Key) string) (*T, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the file is empty")
	}
	v := new(T)
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(v)
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		e := &strict.Errors[0]
		return nil, at(e, fmt.Sprintf("unknown key %q; %s", strings.Join(e.Key(), "."), explain(e.Key())))
	}
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		return nil, at(e, reword(strings.TrimPrefix(e.Error(), "toml: ")))
	}
	return v, err
}

// reword replaces a message that speaks of Go's types.
func reword(message string) string {
	switch {
	case strings.Contains(message, "[]string"):
		return `keys like this take a list of strings, such as ["a", "b"]`
	case strings.Contains(message, "map[string]string"):
		return `keys like this take a table of strings, such as { a = "b" }`
	case strings.HasSuffix(message, "type string"):
		return "expected a string, in quotes"
	case strings.Contains(message, "into struct field"):
		return "the key takes another kind of value"
	}
	return message
}

func at(e *toml.DecodeError, message string) error {
	line, column := e.Position()
	return fmt.Errorf("line %d, column %d: %s", line, column, message)
}

// Nearest returns the known word that a mistyped one most likely stands for.
func Nearest(word string, known []string) string {
	word = strings.ToLower(word)
	return slices.MinFunc(known, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
}
