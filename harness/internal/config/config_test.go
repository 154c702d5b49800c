package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/tomlfile"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestSpellingsOfOneConfiguration(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "sub/my.rules", "\n")
	const text = "rules = ['my.rules']\r\n[options]\r\nwave = 32\r\ndot = 'used-once'\r\n"
	write(t, "sub/plain.toml", text)
	write(t, "sub/bom.toml", "\ufeff"+text)
	write(t, "sub/utf16.TOML", "\xff\xfe"+strings.Join(strings.Split(text, ""), "\x00")+"\x00")
	write(t, "sub/bare", "options.wave = '32'\nrules = ['./my.rules']")

	const want = `{"options":{"wave":"32"},"rules":[{"name":"sub/my.rules","text":"\n"}]}`
	for _, spelling := range []string{"wave=32,rules=sub/my.rules", "rules=sub/my.rules, dot = used-once, wave=32", "sub/plain.toml", "sub/bom.toml", "sub/utf16.TOML", "sub/bare"} {
		c, err := Parse(spelling)
		if err != nil {
			t.Error(err)
		} else if c.Definition() != want || c.Label != spelling {
			t.Errorf("%s: label %q, definition %s", spelling, c.Label, c.Definition())
		}
	}
}

func TestListRoundTrips(t *testing.T) {
	const text = "dot=any,wave=32,disable=a+b,rules=x,rules=y"
	if s, err := parseList(text); err != nil || s.String() != text || len(s.Settings.Disable) != 2 {
		t.Errorf("got %v, %v", s, err)
	}
}

func wantError(t *testing.T, input string, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("%q: got error %v, want one with %q", input, err, text)
	}
}

func TestMistakes(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		"wvae=32":           `did you mean "wave"?`,
		"disabel=x":         `did you mean "disable"?`,
		"wave=32,wave=64":   "set twice",
		"disable=a,b":       `"b" is not KEY=VALUE`,
		"wave=":             "is not KEY=VALUE",
		"":                  "write default",
		"dot-reassociation": "is an experiment",
		"absent.toml":       `"absent.toml": no such file`,
		"rules=absent":      "rule file absent: no such file",
	} {
		_, err := Parse(text)
		wantError(t, text, err, want)
	}
	for text, want := range map[string]string{
		"\n[option]\nwave = 32":       `line 2, column 2: unknown key "option"; did you mean "options"?`,
		"\n":                          "the file is empty",
		"[options]\nwave =\u00a032":   "line 2, column 7",
		"wave = 32":                   "it is an option",
		"[options]\nwaves = 32":       `did you mean "wave"?`,
		"[options]\ndisable = ['a']":  "move it above",
		"[options]\nwave = [32, 64]":  "takes one value",
		"[options]\ndot = any":        "line 2, column 7",
		"rules = 'a'":                 "take a list of strings",
		"[before.options]\nwave = 32": "belongs to an experiment",
	} {
		write(t, "c.toml", text)
		_, err := Parse("c.toml")
		wantError(t, text, err, want)
	}
	for text, want := range map[string]string{
		"description = 'nothing'":   "neither",
		"[options]\nwave = 32":      "under before or after",
		"[after]\nrule = ['a']":     `unknown key "after.rule"; did you mean "rules"?`,
		"[afetr.options]\nwave = 1": `did you mean "after"?`,
		"after.options.dto = 'any'": `after: unknown option "dto"`,
		"after.rules = ['absent']":  "experiment e.toml: after: rule file absent",
	} {
		write(t, "e.toml", text)
		_, err := LoadExperiment("e.toml")
		wantError(t, text, err, want)
	}
}

func TestShippedExperiments(t *testing.T) {
	all, err := Experiments()
	if err != nil || len(all) == 0 {
		t.Fatal(all, err)
	}
	for _, e := range all {
		if e.Description == "" || e.After.Definition() != "{}" || e.Before.Definition() == "{}" {
			t.Errorf("%s must have a description, and lead from something else to the default", e.Name)
		}
	}
}

// FuzzConfiguration requires that a text that is accepted comes back from the record
// of a run as it was.
func FuzzConfiguration(f *testing.F) {
	f.Add("disable = ['cse']\n[options]\nwave = 32")
	f.Add("command = ['sh', '{spirv}']\ninputs = []\nenv.A = 1")
	f.Add("vulkan.device = 'a'\n[build]\nrepository = '.'\ncommand = ['make']\nicd = 'icd.json'")
	f.Add("dot=any,disable=a+b")
	f.Add("vulkan,A=b,c")
	f.Fuzz(func(t *testing.T, text string) {
		var kinds []Kind
		keep := func(kind Kind, err error) {
			if err == nil {
				kinds = append(kinds, kind)
			}
		}
		keep(parseList(text))
		keep(parseDriver(text))
		file, err := tomlfile.Decode[table]([]byte(text), explainTableKey)
		if err == nil {
			keep(file.kind("."))
		}
		for _, kind := range kinds {
			want := (&Config{Kind: kind}).Definition()
			c, err := Recorded(&db.Header{Definition: want})
			if err != nil || utf8.ValidString(text) && c.Definition() != want {
				t.Errorf("%s is recorded as %s, and comes back as %+v, %v", kind, want, c, err)
			}
		}
	})
}
