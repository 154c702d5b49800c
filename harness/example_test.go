package harness_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/harness"
)

// The program's main function must call [harness.Serve] when its argument is
// "worker".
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

	builtIn, err := corpus.Open()
	if err != nil {
		log.Fatal(err)
	}
	builtIn.Shaders = builtIn.Shaders[:3]
	config, err := harness.ParseConfig("wave=32")
	if err != nil {
		log.Fatal(err)
	}
	plan := harness.Plan{Corpus: builtIn, Sides: []harness.Side{{Name: "narrow", Config: config}}}
	for range 2 {
		summary, err := harness.Run(context.Background(), d, plan)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("run %d: %d compiled, %d from the cache\n", summary.Runs[0].ID, summary.Compiled, summary.Cached)
	}
	// Output:
	// run 1: 3 compiled, 0 from the cache
	// run 2: 0 compiled, 3 from the cache
}
