package rules

import (
	"errors"

	"github.com/shaderstat/shaderstat/compiler/internal/nirrules"
)

// An Entry is a rule of a file, or why it does not load.
type Entry struct {
	Rule *Rule
	Err  error // an [*Error]
	// Translation is the rule in our syntax, if the file is in NIR's.
	Translation string
	// Computed marks a rule of NIR's that Python would have to finish.
	Computed bool
}

// Survey is [Parse], but in NIR's syntax it goes on after a rule that does not load.
func Survey(file string, data []byte, words Vocabulary) (entries []Entry) {
	text := decode(data)
	if !nirrules.Is(text) {
		rules, err := parseText(file, text, words)
		if err != nil {
			return []Entry{{Err: err}}
		}
		for _, r := range rules {
			entries = append(entries, Entry{Rule: r})
		}
		return entries
	}
	for _, source := range nirrules.Read(text) {
		entries = append(entries, translated(file, source, words))
	}
	if len(entries) == 0 {
		return []Entry{{Err: &Error{file, 1, 0, "it has tuples, but no rule such as (('iadd', a, 0), a)"}}}
	}
	return entries
}

func translated(file string, source nirrules.Rule, words Vocabulary) Entry {
	if source.Err != nil {
		return Entry{Err: &Error{file, source.Line, 0, source.Err.Error()}, Computed: !source.IsLiteral()}
	}
	rules, err := parseText(file, source.Text, words)
	if mistake, failed := errors.AsType[*Error](err); failed {
		return Entry{Err: &Error{file, source.Line, 0, mistake.Message}, Translation: source.Text}
	}
	r := rules[0]
	r.Name, r.Line = source.Spelling, source.Line
	if source.Late {
		r.Set = words.Sets[len(words.Sets)-1]
	}
	return Entry{Rule: r, Translation: source.Text}
}
