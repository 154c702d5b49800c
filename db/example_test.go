package db_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/shaderstat/shaderstat/db"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	d, err := db.Create(filepath.Join(dir, "shaderstat.db"))
	if err != nil {
		log.Fatal(err)
	}
	defer d.Close()

	run := &db.Run{Header: db.Header{Name: "nightly", Started: time.Now()}}
	if err := d.Begin(run); err != nil {
		log.Fatal(err)
	}
	instrs, _ := db.Describe("Instrs")
	run.Statistics = []db.Statistic{instrs}
	run.Results = []db.Result{{
		Shader: db.Shader{App: "bloom", Name: "blur.spv", Stage: "fs"},
		Values: []db.Value{db.ValueOf(77)},
	}}
	run.Finished = time.Now()
	if err := d.Store(run); err != nil {
		log.Fatal(err)
	}

	latest, err := d.Load("nightly")
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range latest.Results {
		fmt.Println(r.Shader, latest.Statistics[0].Name, r.Value(0).Float())
	}
	// Output: bloom/blur.spv/fs Instrs 77
}
