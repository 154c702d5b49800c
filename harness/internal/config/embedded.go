package config

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/db"
)

func parseList(text string) (Embedded, error) {
	s := compiler.Config{Options: map[string]string{}}
	for item := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(item, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		_, repeated := s.Options[key]
		switch {
		case key == "" || value == "":
			return Embedded{}, fmt.Errorf("%q is not KEY=VALUE; commas separate settings, and + separates passes, as in disable=A+B", item)
		case key == "disable":
			s.Disable = append(s.Disable, strings.Split(value, "+")...)
		case key == "rules":
			s.Rules = append(s.Rules, compiler.RuleFile{Name: value})
		case repeated:
			return Embedded{}, fmt.Errorf("option %s is set twice", key)
		case !slices.Contains(optionNames(), key):
			return Embedded{}, unknownOption(key, "disable", "rules")
		default:
			s.Options[key] = value
		}
	}
	return Embedded{Settings: s}, nil
}

// String returns the settings in the form that parseList reads.
func (e Embedded) String() string {
	items := assignments(e.Settings.Options)
	if len(e.Settings.Disable) > 0 {
		items = append(items, "disable="+strings.Join(e.Settings.Disable, "+"))
	}
	for _, f := range e.Settings.Rules {
		items = append(items, "rules="+f.Name)
	}
	return cmp.Or(strings.Join(items, ","), "default")
}

// load reads the rule files that a kind names, and puts its settings in a canonical
// form. Another revision may have other defaults, and its workers check its settings.
func load(kind Kind) (Kind, error) {
	switch k := kind.(type) {
	case Revision:
		err := k.complete()
		return k, err
	case Embedded:
		err := k.complete()
		if err != nil {
			return nil, err
		}
		for _, o := range compiler.Options() {
			if k.Settings.Options[o.Name] == o.Default {
				delete(k.Settings.Options, o.Name)
			}
		}
		_, err = compiler.New(k.Settings)
		return k, err
	}
	return kind, nil
}

// complete sorts the passes, and reads and tests the rules.
func (e *Embedded) complete() (err error) {
	e.Settings.Disable = slices.Compact(slices.Sorted(slices.Values(e.Settings.Disable)))
	for i := range e.Settings.Rules {
		file := &e.Settings.Rules[i]
		file.Text, err = os.ReadFile(file.Name)
		if err != nil {
			return fmt.Errorf("rule file %s: %w", file.Name, withoutPath(err))
		}
		e.checkRules(*file)
	}
	return nil
}

// checkRules leaves it to the compiler to refuse a file that does not parse, since
// another revision may have other operations.
func (e *Embedded) checkRules(file compiler.RuleFile) {
	wrong, untried, err := file.Check()
	if err != nil {
		e.Notices = append(e.Notices, fmt.Sprintf("the rules were not tested, since this build cannot read them: %v", err))
	}
	for _, example := range wrong {
		e.Counterexamples = append(e.Counterexamples, db.Counterexample(example))
	}
	for _, place := range untried {
		e.Notices = append(e.Notices, place+": the rule was not tested, since no value was found that it applies to")
	}
}
