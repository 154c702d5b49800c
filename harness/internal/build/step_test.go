package build

import (
	"strings"
	"testing"
)

func TestExcerptHasTheErrors(t *testing.T) {
	warnings := strings.Repeat("b.c:1:1: warning: unused\n", 100)
	ninja := "[1/9] Compiling a.o\nFAILED: a.o \ncc -c a.c\na.c:1:1: \x1b[31merror: \x1b[0mno\n[2/9] Compiling b.o\n" + warnings + "ninja: build stopped: subcommand failed."
	got := excerpt(ninja)
	if got != "FAILED: a.o\na.c:1:1: error: no" {
		t.Errorf("of ninja's output:\n%s", got)
	}
	got = excerpt(warnings + "a.c: In function f:\na.c:1:1: error: no\n" + warnings)
	if !strings.HasPrefix(got, "a.c: In function f:\na.c:1:1: error: no\n") || len(got) > len(warnings) {
		t.Errorf("of make's output:\n%s", got)
	}
	got = excerpt(warnings + "out of luck")
	if !strings.HasSuffix(got, "\nout of luck") || len(got) > len(warnings) {
		t.Errorf("of output with no error:\n%s", got)
	}
}
