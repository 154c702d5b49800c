package slurm

import (
	"os"
	"path/filepath"
	"testing"
)

// A private Slurm has one cluster, so scripts stand in for a site with two.
func TestTasksAreFoundOnTheClusterThatTookThem(t *testing.T) {
	dir := t.TempDir()
	for name, script := range map[string]string{
		"sbatch": `echo '12;far'`,
		// The task is pending at the first look, and done at the second.
		"squeue":  `case "$*" in *--clusters=far*) cd "$PATH"; if [ -e seen ]; then :>done; else :>seen; echo 'CLUSTER: far'; echo 1 PENDING None; fi; esac`,
		"scancel": "",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	var notices []string
	a := &Array{
		Name: "test", Tasks: 1, Dir: dir, Progress: func() {},
		Notify: func(format string, _ ...any) { notices = append(notices, format) },
		Done: func(int) bool {
			_, err := os.Stat(filepath.Join(dir, "done"))
			return err == nil
		},
	}
	if err := a.Run(t.Context()); err != nil || len(notices) != 1 {
		t.Errorf("got %v after %q, want one submission", err, notices)
	}
}
