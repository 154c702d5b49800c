package layout

import (
	"bufio"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

func TestText(t *testing.T) {
	for _, test := range [][2]string{
		{number(0.30000000000000004), "0.3"},
		{percent(compare.Change{Before: 200, After: 199}), "-0.50%"},
		{percent(compare.Change{Before: 3, After: 3}), "."},
		{percent(compare.Change{Before: 3}), "-inf%"},
		{relative(compare.Change{Before: 3}), "-100.00%"},
		{Printable("é\x1b[0m\xff\u202e\n"), `é\x1b[0m\xff\u202e\n`},
		{clip("ééééé", 6), "é…é"},
		{code("`a``"), "``` `a`` ```"},
		{command("diff", "a b", "7"), "shaderstat diff 'a b' 7"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func TestFormatsShowTheExamplesThatTheyAreGiven(t *testing.T) {
	c := compare.New(testruns.Awkward())
	r := &Report{Comparison: c, Details: new(Details), Examples: []compare.Example{
		{Pair: c.Affected[0], Old: db.Listing{Assembly: "v_old\n"}, New: db.Listing{Assembly: "v_new\n"}},
		{Pair: c.Affected[1], Old: db.Listing{Missing: "the source is gone"}},
	}}
	for name, write := range map[string]func(*bufio.Writer, *Report) error{"markdown": Markdown, "html": HTML} {
		var text strings.Builder
		w := bufio.NewWriter(&text)
		err := write(w, r)
		w.Flush()
		for _, want := range []string{"-v_old", "+v_new", "the source is gone"} {
			if err != nil || !strings.Contains(text.String(), want) {
				t.Errorf("%s has no %q, and the error %v", name, want, err)
			}
		}
	}
}
