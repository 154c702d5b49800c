package main

import (
	"slices"
	"strings"
	"testing"
)

func TestParseManifest(t *testing.T) {
	permutations, err := parseManifest("# comment\n\napp/a.vert\napp/b.frag A N=1|2 B|C? # comment\n")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range permutations {
		got = append(got, p.name())
	}
	want := []string{
		"a.vert",
		"b.frag+A+N=1", "b.frag+A+N=1+B", "b.frag+A+N=1+C",
		"b.frag+A+N=2", "b.frag+A+N=2+B", "b.frag+A+N=2+C",
	}
	if !slices.Equal(got, want) {
		t.Errorf("permutations = %q, want %q", got, want)
	}
}

func TestManifestErrorHasLine(t *testing.T) {
	if _, err := parseManifest("\na.vert"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("error = %v, want one on line 2", err)
	}
}
