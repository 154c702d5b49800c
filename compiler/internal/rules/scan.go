package rules

import (
	"strings"
	"unicode"

	unicodetext "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A token is a word or a punctuation mark. Its text is "\n" at the end of a
// line, and empty at the end of the file.
type token struct {
	text         string
	line, column int
}

func (t token) String() string {
	switch t.text {
	case "":
		return "the end of the file"
	case "\n":
		return "the end of the line"
	}
	return `"` + strings.ToValidUTF8(t.text, "?") + `"`
}

// decode turns a file into text with Unix line ends, whatever editor saved it.
func decode(data []byte) string {
	text, _, _ := transform.String(unicodetext.BOMOverride(transform.Nop), string(data)) // it replaces what is malformed
	return strings.NewReplacer("\ufeff", "", "\x1a", "", "\r\n", "\n", "\r", "\n").Replace(text)
}

func scan(text string) []token {
	tokens := make([]token, 0, len(text)/3)
	line := 0
	for text := range strings.Lines(text) {
		line++
		text, _, _ = strings.Cut(strings.TrimSuffix(text, "\n"), "#")
		runes := []rune(text)
		for i := 0; i < len(runes); {
			end := i + 1
			switch {
			case end < len(runes) && (runes[i] == '=' && runes[end] == '>' || runes[i] == '!' && runes[end] == '='):
				end++
			case isWord(runes[i]):
				for end < len(runes) && isWord(runes[end]) {
					end++
				}
			}
			if !unicode.IsSpace(runes[i]) {
				tokens = append(tokens, token{string(runes[i:end]), line, i + 1})
			}
			i = end
		}
		tokens = append(tokens, token{"\n", line, len(runes) + 1})
	}
	return append(tokens, token{"", line + 1, 1})
}

func isWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-+.", r)
}
