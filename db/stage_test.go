package db

import (
	"slices"
	"testing"
)

func TestStageOf(t *testing.T) {
	// RADV's names in Mesa 22, then those that it shares with ANV and NVK, then
	// Turnip's and V3DV's.
	for want, names := range map[string][]string{
		"vs":          {"Vertex Shader", "vertex", "VS", "VS (Render)"},
		"tcs":         {"Tessellation Control Shader", "tessellation control", "TCS"},
		"tes":         {"Tessellation Evaluation Shader", "tessellation evaluation", "TES"},
		"gs":          {"Geometry Shader", "geometry", "GS", "GS (Render)"},
		"fs":          {"Fragment Shader", "fragment", "FS", "FS (Render)"},
		"cs":          {"Compute Shader", "compute", "CS"},
		"task":        {"Task Shader", "TASK"},
		"mesh":        {"Mesh Shader", "MESH"},
		"vs_tcs":      {"Vertex + Tessellation Control Shaders", "vertex + tessellation control"},
		"vs_gs":       {"Vertex + Geometry Shader", "vertex + geometry"},
		"tes_gs":      {"Tessellation Evaluation + Geometry Shaders", "tessellation evaluation + geometry"},
		"gs_copy":     {"GS Copy Shader", "geometry copy"},
		"binning_vs":  {"Binning VS", "VS (Binning)"},
		"binning_gs":  {"GS (Binning)"},
		"simd8_fs":    {"SIMD8 fragment", "FS SIMD8"},
		"simd2x8_fs":  {"SIMD2x8 fragment"},
		"rgen":        {"Ray Generation Shader", "raygen", "RGEN"},
		"rahit":       {"Any-Hit Shader", "any hit"},
		"rchit":       {"Closest-Hit Shader", "closest hit"},
		"rmiss":       {"miss"},
		"rint":        {"intersection"},
		"rcall":       {"callable"},
		"blend_(new)": {"Blend  (new)"},
	} {
		for _, name := range append(names, want) {
			if got := StageOf(name, 0); got != want {
				t.Errorf("%q is %s, want %s", name, got, want)
			}
		}
	}
}

func TestFlagsTellTheStageThatANameDoesNot(t *testing.T) {
	for _, c := range []struct {
		name  string
		flags uint32
		want  string
	}{
		{"HW stage 2", 0x1 | 0x8, "vs_gs"},
		{"geometry copy", 0x8, "gs_copy"},
		{"Binning VS", 0x1, "binning_vs"},
	} {
		if got := StageOf(c.name, c.flags); got != c.want {
			t.Errorf("%q with the flags %#x is %s, want %s", c.name, c.flags, got, c.want)
		}
	}
}

func TestTraversalKeepsItsOrdinal(t *testing.T) {
	got := Ordinals([]string{"rgen", "rmiss", "rmiss", "rint"})
	if want := []int{1, 1, 2, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	got = Ordinals([]string{"rgen", "rint", "rahit", "rint", "rint"})
	if want := []int{1, 2, 1, 3, 1}; !slices.Equal(got, want) {
		t.Errorf("with intersection shaders of its own: got %v, want %v", got, want)
	}
}
