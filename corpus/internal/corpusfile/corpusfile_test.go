package corpusfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var tree = []string{"a.frag", "b.vert", "fx/c.hlsl", "fx/old/d.frag", "include/e.glsl", "f.spv"}

func expand(text string) ([]Shader, error) {
	f, err := Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	return f.Expand(slices.DeleteFunc(slices.Clone(tree), func(file string) bool { return !f.Lists(file) }))
}

// one returns a corpus file with a table for a.frag.
func one(keys string) string { return "[[shader]]\nfiles = ['a.frag']\n" + keys }

func TestExpand(t *testing.T) {
	for text, want := range map[string]string{
		"# the sources that name their stages":                        "a.frag b.vert fx/old/d.frag",
		"exclude = ['fx/old', '*.vert']":                              "a.frag",
		"[[shader]]\nfiles = ['./**/*.{frag,spv}']":                   "f.spv a.frag fx/old/d.frag",
		"[[shader]]\nfiles = ['**/*.frag']\nexclude = ['*.frag']":     "fx/old/d.frag",
		one("permute = ['A', ' N = 1 | 2 ', 'B|C?']"):                 "a.frag+A+N=1 a.frag+A+N=1+B a.frag+A+N=1+C a.frag+A+N=2 a.frag+A+N=2+B a.frag+A+N=2+C",
		one("permute = ['A|A+B|N=1+C|2']"):                            "a.frag+A a.frag+A+B a.frag+N=1+C a.frag+N=2",
		one("permute = ['OFF|TAPS=4|8|RADIUS=2']"):                    "a.frag+OFF a.frag+TAPS=4 a.frag+TAPS=8 a.frag+RADIUS=2",
		one("permute = ['A?', 'N=1|2?']\nskip = ['N !A', 'N=2']"):     "a.frag a.frag+A a.frag+A+N=1",
		one("permute = ['A?']\nconstants = ['3=1?']\nskip = ['A 3']"): "a.frag a.frag+3=1 a.frag+A",
		one("permute = ['A?']\n") + one("permute = ['B?']"):           "a.frag a.frag+A a.frag+B",
		one("stage = 'vs'\n") + one("defines = ['FRAGMENT']"):         "a.frag a.frag",
	} {
		shaders, err := expand(text)
		var names []string
		for _, s := range shaders {
			names = append(names, s.File+s.Suffix)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s\ngives %s (%v), want %s", text, got, err, want)
		}
	}
}

func TestTablesInherit(t *testing.T) {
	const top = "flags = ['-Od']\ninclude = ['common']\ndefines = ['A', 'N=1']\ntarget = 'vulkan1.3'\n"
	for keys, want := range map[string]string{
		"flags = ['-g0']\ninclude = ['own']\ndefines = ['A=2']": " vulkan1.3 [-Od -g0] [own common] [N=1 A=2]",
		"front-end = 'glslc'\npermute = ['N=3']":                "glslc vulkan1.3 [] [common] [A N=3]",
	} {
		shaders, err := expand(top + one(keys))
		if err != nil {
			t.Fatal(err)
		}
		r := shaders[0].Recipe
		if got := fmt.Sprintf("%s %s %v %v %v", r.FrontEnd, r.Target, r.Flags, r.Include, r.Defines); got != want {
			t.Errorf("%s\ngives %q, want %q", keys, got, want)
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	text := one("permute = ['A?']\n")
	want, err := expand(text)
	got, otherErr := expand("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))
	if err != nil || otherErr != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v (%v), want %v (%v)", got, otherErr, want, err)
	}
}

func TestMistakes(t *testing.T) {
	var manyAxes []string
	for i := range 2000 {
		manyAxes = append(manyAxes, fmt.Sprintf("'A%d?'", i))
	}
	for text, want := range map[string]string{
		"includes = []":                         `line 1, column 1: unknown key "includes"; did you mean "include"?`,
		"files = []":                            "put it in a [[shader]] table",
		"[options]\nwave = 32":                  "give a configuration another name",
		"include = 'a'":                         "line 1, column 11: keys like this take a list of strings",
		"shader = 3":                            "another kind of value",
		"shader-model = 6.6":                    "expected a string",
		"shader-model = '6.6'":                  "only dxc",
		"front-end = '/bin/sh'":                 "there is no front end",
		"target = 'opengl'":                     "vulkan1.0 to vulkan1.4",
		"language = 'slang'":                    "glsl or hlsl",
		"flags = ['-o', 'x']":                   `cannot be given "-o"`,
		"flags = ['-Od other.conf']":            `cannot be given "other.conf"`,
		"flags = ['-Ifolder']":                  "keys of their own",
		"front-end = 'dxc'\nflags = ['@file']":  `cannot be given "@file"`,
		"defines = ['-o']":                      "neither NAME nor NAME=VALUE",
		`defines = ["A=1\n#include <x>"]`:       "neither NAME nor NAME=VALUE",
		"include = ['/usr/include']":            "from this file's folder",
		`exclude = ['fx\old']`:                  "forward slashes",
		"[[shader]]\nstage = 'vs'":              "[[shader]] 1: give its sources",
		"[[shader]]\nfiles = ['../a.frag']":     "not below",
		"[[shader]]\nfiles = ['[']":             "not a valid pattern",
		one("entries = { '-x' = 'vs' }"):        "not a function's name",
		one("entries = ['main']"):               "a table of strings",
		one("stage = 'tess'"):                   `[[shader]] 1 (a.frag): there is no stage "tess"`,
		one("permute = ['A||B']"):               "a choice is empty",
		one("permute = ['N=1|2? B?']"):          "a string of its own",
		one("permute = ['N=1|1']"):              "twice",
		one("permute = ['N=1', 'N=2']"):         "N is in two axes",
		one("constants = ['A']"):                "neither NAME=VALUE nor ID=VALUE",
		one("permute = ['A?']\nskip = ['A B']"): `no axis offers "B"`,
		one("") + one("defines = ['A']"):        "[[shader]] 1 (a.frag) and [[shader]] 2 (a.frag) build a.frag in different ways",

		one("permute = [" + strings.Join(manyAxes, ",") + "]"): "the limit is 100000",
	} {
		_, err := expand(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s\ngives the error %v, want %q", text, err, want)
		}
	}
}
