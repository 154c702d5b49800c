//go:build linux

package lavapipe

import (
	"os"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func translate(t *testing.T, module []byte) *ir.Shader {
	t.Helper()
	s, err := spirv.Translate(module, spirv.Options{Entry: "main", Stage: ir.Compute, Reference: true, WaveSize: int(lavapipe(t).SubgroupSize())})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// judge checks a module as `verify` does on a device that executes.
func judge(t *testing.T, module []byte, s *ir.Shader, seeds ...uint64) check.Report {
	t.Helper()
	p := check.Pipeline{Stages: []check.Subject{{Source: s, Final: s}}, Runner: newPipeline(t, module, s), Robust: true}
	return check.RunPipeline(p, check.Options{Seeds: seeds, StepLimit: 5 * check.DefaultStepLimit})[0]
}
