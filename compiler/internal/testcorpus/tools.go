package testcorpus

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/shaderstat/shaderstat/internal/testenv"
)

// Transform passes data through a program that takes "-o OUTPUT INPUT", as
// glslang and the SPIR-V tools do. The input is named as a compute shader.
func Transform(t testing.TB, input []byte, program string, args ...string) []byte {
	t.Helper()
	_, err := exec.LookPath(program)
	testenv.Require(t, err)
	dir := t.TempDir()
	in, out := filepath.Join(dir, "in.comp"), filepath.Join(dir, "out")
	if err := os.WriteFile(in, input, 0o666); err != nil {
		t.Fatal(err)
	}
	if log, err := exec.Command(program, append(args, "-o", out, in)...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, log)
	}
	output, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return output
}
