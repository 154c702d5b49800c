package rdna

import (
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

// TestSelection compiles and executes each case of testdata/select.txtar, whose
// comment is a prelude to them all. A line "# 2 PATTERN" in a case says how many
// lines of the listing match a regular expression.
func TestSelection(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/select.txtar")
	if err != nil {
		t.Fatal(err)
	}
	expectation, defaults := regexp.MustCompile(`(?m)^# (\d) (.+)$`), settings(t)[0]
	var assemblies []testcorpus.Assembly
	for _, f := range archive.Files {
		p, r, err := defaults.compileAndCheck(parse(t, string(archive.Comment)+string(f.Data)))
		if err != nil || r.Verdict != check.OK {
			t.Errorf("%s: %v %s", f.Name, err, r.Reason)
			continue
		}
		assemblies = append(assemblies, testcorpus.Assembly{Name: f.Name, Listing: p.Listing(), Code: p.Code})
		var wrong []string
		expected := expectation.FindAllStringSubmatch(string(f.Data), -1)
		for _, e := range expected {
			if len(regexp.MustCompile(e[2]).FindAllString(p.Listing(), -1)) != int(e[1][0]-'0') {
				wrong = append(wrong, e[0])
			}
		}
		if len(wrong) > 0 || len(expected) == 0 {
			t.Errorf("%s: the code does not meet\n%s\n%s", f.Name, strings.Join(wrong, "\n"), p.Listing())
		}
	}
	testcorpus.CheckAssembly(t, 64, assemblies)
}
