package listing

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/db"
)

func TestRenumberingIsNoChange(t *testing.T) {
	before := "BB1:\n\tv_add_f32 v1, v2, s[4:5]  ; 0602\n\t%7 = fmul %3, 2\n\ts_branch BB3\n"
	after := "BB2:\n\tv_add_f32 v8, v9, s[6:7]  ; 0713\n\t%8 = fmul %4, 4\n\ts_branch BB4\n"
	for _, c := range []struct {
		after          string
		exact          bool
		added, renamed int
	}{
		{after, false, 1, 3},
		{after, true, 4, 0},
		{strings.Replace(before, "v1, v2", "v2, v1", 1), false, 1, 0}, // the only change
		{before, false, 0, 0},
	} {
		if d := Compare(before, c.after, c.exact); d.Added != c.added || d.Removed != c.added || d.Renumbered != c.renamed {
			t.Errorf("exact %v: %+v", c.exact, d)
		}
	}
}

func TestManyEditsStayApart(t *testing.T) {
	var before, after string
	for i := range 600 {
		before += fmt.Sprintf("op%d\nold\n", i)
		after += fmt.Sprintf("op%d\n", i)
	}
	d := Compare(before, after, false)
	hunks := d.Hunks(0)
	if d.Removed != 600 || d.Added != 0 || len(hunks) != 600 || hunks[1].Before != (Span{4, 1}) || hunks[1].After != (Span{2, 0}) {
		t.Errorf("%d removed and %d added in %d hunks", d.Removed, d.Added, len(hunks))
	}
}

func TestFirstDifference(t *testing.T) {
	// A step is a letter for its pass and a digit for its IR.
	steps := func(text string) (list []db.Step) {
		for word := range strings.FieldsSeq(text) {
			list = append(list, db.Step{Pass: word[:1], Hash: uint64(word[1])})
		}
		return list
	}
	for _, c := range [][3]string{
		{"a1 b2 c3", "a1 b4 c5", "b"},
		{"a1 b2 c3", "a1 c4", "b"},
		{"a1 c4", "a1 b2 c3", "b"},
		{"a1 b1 c3", "a1 c4", "c"},
		{"a1 b2 c3 d4", "a1 b5 c3 d6", "d"},
		{"a1 b2 b2 c3", "a1 b2 c3", ""},
	} {
		var got string
		if p := Align(steps(c[0]), steps(c[1])); p.First >= 0 {
			got = p.Stages[p.First].Pass
		}
		if got != c[2] {
			t.Errorf("%q and %q part at %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestThousandsOfShadersHaveFiveCauses(t *testing.T) {
	var deltas []Delta
	for cause, shaders := range []int{1600, 1200, 800, 300, 100} {
		for i := range shaders {
			d := Delta{fmt.Sprint("old", cause): -2 - i%7, fmt.Sprint("new", cause): 2 + i%3, "s_waitcnt": 20}
			d[fmt.Sprint("noise", i%41)] = 1 + i%4
			deltas = append(deltas, d)
		}
	}
	var got []string
	for _, c := range Group(deltas) {
		got = append(got, fmt.Sprint(c.Fewer, " ", c.More, " ", len(c.Members)))
	}
	if want := []string{"old0 new0 1600", "old1 new1 1200", "old2 new2 800", "old3 new3 300", "old4 new4 100"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestBothHalvesOfAVOPDCount(t *testing.T) {
	got := Opcodes("\tv_dual_mul_f32 v0, v1, v2 :: v_dual_mov_b32 v3, 0\n\tv_mul_f32_e32 v4, v0, v3\n")
	if want := map[string]int{"v_mul_f32": 2, "v_mov_b32": 1}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAChangeOfWidthIsNoCause(t *testing.T) {
	causes := Group([]Delta{
		{"s_wqm_b64": -3, "s_wqm_b32": 3},
		{"s_and_b64": -9, "s_and_b32": 8, "v_fma_f32": 2},
	})
	got := []Change{causes[0].Change, causes[1].Change}
	if want := []Change{{Incidental: true}, {Fewer: "s_and_b64", More: "v_fma_f32"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheOnsetIsWhereTheLastingGapOpensMost(t *testing.T) {
	var before, after []db.Step
	for i, gap := range []int{0, 9, 0, 1, 6, 7} {
		before = append(before, db.Step{Pass: fmt.Sprint(i), Instructions: 10})
		after = append(after, db.Step{Pass: fmt.Sprint(i), Instructions: 10 + gap})
	}
	p := Trace(&db.Listing{Steps: before}, &db.Listing{Steps: after})
	if p.Onset(Instructions) != 4 || p.Onset(Pressure) != -1 {
		t.Errorf("the onsets are %d and %d", p.Onset(Instructions), p.Onset(Pressure))
	}
}
