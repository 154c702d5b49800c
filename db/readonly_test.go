package db

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func contents(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string]string{}
	for _, e := range entries {
		content, err := os.ReadFile(filepath.Join(dir, e.Name()))
		must(t, err)
		files[e.Name()] = string(content)
	}
	return files
}

func TestReadOnlyDatabaseIsReadAndLeftAlone(t *testing.T) {
	live, r := create(t), frozen()
	save(t, live, r)
	want := load(t, live, "frozen")
	beside := func(suffix string) string {
		return contents(t, filepath.Dir(live.path))[filepath.Base(live.path)+suffix]
	}
	cases := map[string]map[string]string{
		"killed":        {"x.db": beside(""), "x.db-wal": beside("-wal"), "x.db-shm": beside("-shm")},
		"without index": {"x.db": beside(""), "x.db-wal": beside("-wal")},
	}
	must(t, live.Close())
	cases["closed"] = map[string]string{"x.db": beside("")}
	for version := range len(migrations()) {
		name := fmt.Sprintf("format-%d.db", version+1)
		content, err := os.ReadFile(filepath.Join("testdata", name))
		must(t, err)
		cases[name] = map[string]string{"x.db": string(content)}
	}

	for name, files := range cases {
		t.Run(name, func(t *testing.T) {
			dir, scratch := t.TempDir(), t.TempDir()
			t.Setenv("TMPDIR", scratch)
			for name, content := range files {
				must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o444))
			}
			must(t, os.Chmod(dir, 0o555))
			defer os.Chmod(dir, 0o755) //nolint:errcheck // removing it would fail too

			d, err := Open(filepath.Join(dir, "x.db"))
			must(t, err)
			if got := load(t, d, "frozen"); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
			_, err = d.Reference("frozen", 0)
			must(t, err)
			_, err = d.Pin("", "frozen")
			wantError(t, err, "must be a writable file")
			must(t, d.Close())

			after := contents(t, dir)
			if os.Geteuid() == 0 && name == "killed" { // whom nothing keeps from rebuilding the index
				after["x.db-shm"] = files["x.db-shm"]
			}
			if !maps.Equal(after, files) || len(contents(t, scratch)) > 0 {
				t.Error("a file was changed, or left behind")
			}
		})
	}
}
