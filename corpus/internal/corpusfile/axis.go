package corpusfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A define is NAME or NAME=VALUE. It may also set a specialization constant.
type define string

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	setsValue  = regexp.MustCompile(`^\w+=.`)
)

func parseDefine(text string) (define, error) {
	d := tidy(text)
	if !identifier.MatchString(d.name()) || strings.ContainsAny(text, "\r\n\x00") {
		return "", fmt.Errorf("%q is neither NAME nor NAME=VALUE", text)
	}
	return d, nil
}

// tidy takes the spaces from around a name and a value.
func tidy(text string) define {
	name, value, hasValue := strings.Cut(text, "=")
	if !hasValue {
		return define(strings.TrimSpace(name))
	}
	return define(strings.TrimSpace(name) + "=" + strings.TrimSpace(value))
}

func (d define) name() string {
	name, _, _ := strings.Cut(string(d), "=")
	return name
}

// addTo returns a list in which it takes the place of any define of its name.
func (d define) addTo(list []string) []string {
	list = slices.DeleteFunc(slices.Clone(list), func(other string) bool { return define(other).name() == d.name() })
	return append(list, string(d))
}

// An axis offers some choices, of which each permutation takes one.
type axis struct {
	choices  [][]define // each has any number
	constant bool       // whether they set specialization constants
}

func (a *axis) defines() []define { return slices.Concat(a.choices...) }

func parseAxes(permute, constants []string) ([]axis, error) {
	var axes []axis
	owners := map[string]int{} // the axis that has each name
	for i, text := range slices.Concat(permute, constants) {
		key, a := "permute", axis{constant: i >= len(permute)}
		if a.constant {
			key = "constants"
		}
		err := a.parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %q: %w", key, text, err)
		}
		for _, d := range a.defines() {
			owner, taken := owners[d.name()]
			if taken && owner != i {
				return nil, fmt.Errorf("%s: %s is in two axes", key, d.name())
			}
			owners[d.name()] = i
		}
		axes = append(axes, a)
	}
	return axes, nil
}

// parse reads such as A, A|B+C or N=1|2, any of which may end in a question mark.
func (a *axis) parse(text string) error {
	text, optional := strings.CutSuffix(strings.TrimSpace(text), "?")
	if optional {
		a.choices = append(a.choices, nil)
	}
	prefix := "" // the latest NAME= that a choice began with
	for written := range strings.SplitSeq(text, "|") {
		parts := strings.Split(written, "+")
		switch {
		case strings.TrimSpace(written) == "":
			return fmt.Errorf("a choice is empty; to offer none, end the axis with %q", "?")
		case strings.Contains(parts[0], "="):
			prefix = tidy(parts[0]).name() + "="
		default:
			parts[0] = prefix + parts[0]
		}
		var choice []define
		for _, part := range parts {
			d, err := a.parseDefine(part)
			if err != nil {
				return err
			}
			choice = append(choice, d)
		}
		if slices.ContainsFunc(a.choices, func(other []define) bool { return slices.Equal(other, choice) }) {
			return fmt.Errorf("it has %s twice", strings.Join(parts, "+"))
		}
		a.choices = append(a.choices, choice)
	}
	return nil
}

func (a *axis) parseDefine(text string) (define, error) {
	d := tidy(text)
	switch {
	case strings.Contains(text, "?"):
		return "", fmt.Errorf("%q may only end an axis, and each axis is a string of its own", "?")
	case !a.constant:
		return parseDefine(text)
	case !setsValue.MatchString(string(d)):
		return "", fmt.Errorf("%q is neither NAME=VALUE nor ID=VALUE", text)
	default:
		return d, nil
	}
}

// A rule matches the permutations for which all of its terms hold.
type rule []term

// A term holds if a permutation has a define or, if it is negated, lacks it. One that
// has no value stands for any.
type term struct {
	define  define
	negated bool
}

func (t term) matches(d define) bool { return d == t.define || d.name() == string(t.define) }

func parseRules(texts []string, axes []axis) ([]rule, error) {
	var rules []rule
	for _, text := range texts {
		var r rule
		for word := range strings.FieldsSeq(text) {
			name, negated := strings.CutPrefix(word, "!")
			t := term{define(name), negated}
			offered := slices.ContainsFunc(axes, func(a axis) bool { return slices.ContainsFunc(a.defines(), t.matches) })
			if !offered {
				return nil, fmt.Errorf(`skip: %q: no axis offers %q; a rule is written as "A !B N=1"`, text, name)
			}
			r = append(r, t)
		}
		if len(r) == 0 {
			return nil, fmt.Errorf("skip: %q is empty", text)
		}
		rules = append(rules, r)
	}
	return rules, nil
}

func (r rule) matches(defines []define) bool {
	return !slices.ContainsFunc(r, func(t term) bool { return slices.ContainsFunc(defines, t.matches) == t.negated })
}
