package db

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// openDrivers opens a copy of a database of format 1, which that release made by
// importing the files in testdata/drivers under their names. It adds a listing.
func openDrivers(t *testing.T) *DB {
	content, err := os.ReadFile(filepath.Join("testdata", "drivers", "format-1.db"))
	must(t, err)
	path := filepath.Join(t.TempDir(), "old.db")
	must(t, os.WriteFile(path, content, 0o666))
	old, err := sql.Open("sqlite3", path)
	must(t, err)
	listed := []Shader{{"game", "01", "vertex"}}
	must(t, (&DB{sql: old}).StoreListings(2, listed, []Listing{{Assembly: "s_endpgm"}}))
	must(t, old.Close())
	d, err := Open(path)
	must(t, err)
	t.Cleanup(func() { d.Close() })
	return d
}

func TestFormat1GetsStages(t *testing.T) {
	d := openDrivers(t)
	for name, want := range map[string][]string{
		"mesa22": {"01/fs  20", "01/vs  10", "02/gs_copy  40", "02/vs_gs  30"},
		"mesa25": {
			"01/fs fragment 21", "01/vs vertex 11", "02/gs_copy geometry copy 40", "02/vs_gs vertex + geometry 30",
			"03/rchit closest hit 50", "03/rint intersection 90", "03:2/rchit closest hit 60", "03:2/rint intersection 70",
		},
		"appended": {"01/vs  10", "01:2/vs vertex 11"},
		"anv":      {"01/simd16_fs SIMD16 fragment 22", "01/simd8_fs SIMD8 fragment 21"},
		"r300":     {"1.shader_test/FS  9"},
	} {
		r := load(t, d, name)
		var got []string
		for _, result := range r.Results {
			instrs := result.Value(Position(r.Statistics, "Instrs")).Float()
			got = append(got, fmt.Sprintf("%s/%s %s %v", result.Shader.Name, result.Shader.Stage, result.Executable, instrs))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, want)
		}
	}

	listing, _, err := d.Listing(2, Shader{"game", "01", "vs"})
	if listing.Assembly != "s_endpgm" {
		t.Errorf("the listing is %+v, %v", listing, err)
	}
	var changed string
	must(t, d.sql.QueryRow("SELECT group_concat(stage, ' ' ORDER BY stage) FROM changes WHERE before_run = 1 AND after_run = 2").Scan(&changed))
	if changed != "fs vs" {
		t.Errorf("the view has changes in %q", changed)
	}
	must(t, d.Prune(nil))
	if r := load(t, d, "mesa25"); len(r.Results) != 8 {
		t.Errorf("pruning left %d results", len(r.Results))
	}
}

func TestFormat1GetsDirections(t *testing.T) {
	d := openDrivers(t)
	for name, want := range map[string]string{
		"mesa25": "Instrs:less VOPD:more",
		"anv":    "Instrs:less Sends:less VRT threads:more",
		"r300":   "Instrs:less presub:more omod:more temps:less lits:more",
	} {
		var got []string
		for _, s := range load(t, d, name).Statistics {
			got = append(got, s.Name+":"+string(s.Better))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", name, got, want)
		}
	}
}
