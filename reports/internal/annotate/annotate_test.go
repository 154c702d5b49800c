package annotate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/lines"
	"github.com/shaderstat/shaderstat/reports/internal/testruns"
)

func TestNumbering(t *testing.T) {
	for _, c := range []struct{ name, text, place, want string }{
		{"plain", "a\nb\n", "f:2", "b"},
		{"glslang's preamble", "// OpModuleProcessed client vulkan100\n#line 1\na\nb", "f:2", "b"},
		{"mark, CRLF and tabs", "\ufeffa\tb\t\r\nc\r\n", "f:1", "a   b"},
		{"a number", "a\n#line 100\nb\nc\n", "f:101", "c"},
		{"a file", "a\n  # line 7 \"dir\\\\g.h\" // here\nb\n", "dir/g.h:7", "b"},
		{"a huge number", "#line 999999999\nb\n", "f:999999999", "b"},
		{"GLSL 150", "#version 150\n#line 10\nb\n", "f:11", "b"},
		{"in a comment", "/*\n#line 9\n*/\nb\n", "f:4", "b"},
		{"after defines", "#version 450\n#define A\n#line 1\nvoid f() {\nx;\n}", "f:2", "x;"},
		{"a statement and a declaration", "void f() {\nx;\n}\n#line 1\nint a;\nint b;\n", "f:2", "x;"},
		{"two statements", "void f() {\nx;\n#line 2\ny;\n}", "f:2", "ambiguous"},
		{"a file that has its own text", "#line 1 \"./other\"\npreprocessed\n", "other:1", "original"},
	} {
		got := "no such line"
		for _, f := range number([]lines.File{{Name: "other", Text: "original"}, {Name: "f", Text: c.text}}).sorted() {
			for _, l := range f.Lines {
				if l.String() == c.place {
					got = map[bool]string{false: l.Text, true: "ambiguous"}[l.Ambiguous]
				}
			}
		}
		if got != c.want {
			t.Errorf("%s: %s is %q, want %q", c.name, c.place, got, c.want)
		}
	}
}

func TestWhatALineAssigns(t *testing.T) {
	for text, want := range map[string]string{
		"taps[k + 1].rgb = image.Sample(s, uv);": "taps[].rgb",
		"const float4 mean = a +":                "mean",
		"acc.weight += w;":                       "acc.weight",
		"a = 1; b = 2;":                          "",
		"a == b &&":                              "",
		"for (int i = 0; i < 4; i++)":            "",
		"return a >= b;":                         "",
	} {
		if got := (&Line{bare: text}).Assigned(); got != want {
			t.Errorf("%s assigns %q, want %q", text, got, want)
		}
	}
}

func TestLinesAddUp(t *testing.T) {
	l := testruns.Listing("f", "a;\nb;\nc;\nd;\n")
	p := l.Profile
	p.Places[p.Code[3].Place].Caller = p.Code[0].Place
	p.Code[1].Place = lines.NoLine
	for i, cycles := range []float64{1.4, 1.3, 1.45, 1.35} {
		p.Code[i].Cycles = cycles
	}
	p.Latency = 6
	var got []string
	for _, line := range New(&l).Lines() {
		got = append(got, fmt.Sprint(line, line.Cost, line.Calls))
	}
	if want := []string{"f:1 {1 2} {1 1}", "f:3 {1 2} {0 0}", "f:4 {1 1} {0 0}", "(no line) {1 1} {0 0}"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatMustGo(t *testing.T) {
	for _, c := range []struct{ peak, unscheduled, reserved, next, toGain, toStop int }{
		{peak: 40, unscheduled: 40, next: 32, toGain: 8},
		{peak: 40, unscheduled: 34, reserved: 1, next: 32, toGain: 3},
		{peak: 30, unscheduled: 30, next: 32},
		{peak: 40, unscheduled: 34},
		{peak: 300, unscheduled: 300, next: 168, toGain: 132, toStop: 44},
	} {
		l := testruns.Listing("f", "a;")
		p := l.Profile
		p.Peak.VGPRs, p.Unscheduled.VGPRs = c.peak, c.unscheduled
		p.Occupancy = lines.Occupancy{Room: 256, Reserved: c.reserved, NextVGPRs: c.next, NextWaves: min(c.next, 1)}
		s := New(&l)
		if s.ToGainWave != c.toGain || s.ToStopSpilling != c.toStop || (s.Unscheduled != nil) != (c.unscheduled < c.peak && c.toGain > 0) {
			t.Errorf("%+v: got %+v", c, s.Pressure)
		}
	}
}

// moves compares two listings, and gives each line that changed as before>after and its gain.
func moves(before, after db.Listing) string {
	var list []string
	for _, m := range Compare(New(&before), New(&after)).Moves {
		was, is := m.Values(func(l *Line) int { return l.Number })
		list = append(list, fmt.Sprintf("%d>%d %+d", was, is, m.Delta(Instrs)))
	}
	return strings.Join(list, ", ")
}

func TestLinesAreMatchedThroughADiff(t *testing.T) {
	const before = "x = a;\ny = b + c;;\nx = a;\nz = f(d);;;\n"
	for _, c := range []struct{ name, after, want string }{
		{"comments and spacing", "/* a\nb */\nx=a; // c\r\n\ny = b + c;;\n\tx = a;\nz = f(d);;;\n", ""},
		{"an insertion", "x = a;\nw = 1;;\ny = b + c;;\nx = a;\nz = f(d);;;\n", "0>2 +2"},
		{"a removal", "x = a;\nx = a;\nz = f(d);;;\n", "2>0 -2"},
		{"an edit after an insertion", "x = a;\nreturn;\ny = b + e;;;\nx = a;\nz = f(d);;;\n", "0>2 +1, 2>3 +1"},
		{"a line that grew", "x = a;\ny = b + c * pow(max(dot(n, l), 0.0), 8.0);;;\nx = a;\nz = f(d);;;\n", "2>2 +1"},
		{"a replacement", "x = a;\nif (q) discard;\nx = a;\nz = f(d);;;\n", "2>0 -2, 0>2 +1"},
		{"a move", "z = f(d);;;\nx = a;\ny = b + c;;\nx = a;\n", ""},
	} {
		if got := moves(testruns.Listing("/old/f", before), testruns.Listing("/new/f", c.after)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTheCompilerMovesCode(t *testing.T) {
	for _, text := range []string{"a;\nb;;\n", ""} {
		before, after := testruns.Listing("f", "a;\nb;;\n"), testruns.Listing("f", "a;\nb;;\n")
		before.Profile.Files[0].Text, after.Profile.Files[0].Text = text, text
		after.Profile.Code[1].Place = after.Profile.Code[0].Place
		if got, want := moves(before, after), "1>1 +1, 2>2 -1"; got != want {
			t.Errorf("with the text %q: got %q, want %q", text, got, want)
		}
	}
}

func TestALineThatOnlyHoldsMoreRegisters(t *testing.T) {
	before, after := testruns.Listing("f", "a;\nb;\n"), testruns.Listing("f", "a;\nb;\n")
	peak := &after.Profile.Peak
	peak.VGPRs, peak.Values = peak.VGPRs+4, append(peak.Values, lines.Value{Place: lines.FirstLine + 1, VGPRs: 4})
	if got := moves(before, after); got != "2>2 +0" {
		t.Errorf("got %q", got)
	}
}
