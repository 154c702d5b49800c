// The launcher stands for a revision of shaderstat, and builds in a moment. It
// becomes the test's own fake compiler, with the penalty that its commit has.
package main

import (
	_ "embed"
	"os"
	"syscall"
)

//go:embed penalty.txt
var penalty string

func main() {
	panic(syscall.Exec(os.Getenv("SHADERSTAT_TEST_PROGRAM"), os.Args, append(os.Environ(), "SHADERSTAT_TEST_PENALTY="+penalty)))
}
