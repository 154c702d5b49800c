package compiler_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

// A shader in testdata/features checks itself. Its first buffer gets one of these words
// for each result that it compares with what the specification asks for.
const right, wrong = 0x600d, 0xbad

func TestFeatures(t *testing.T) {
	for _, tool := range []string{"glslangValidator", "spirv-as"} {
		_, err := exec.LookPath(tool)
		testenv.Require(t, err)
	}
	shaders := testcorpus.Open(t, "testdata/features")
	files, err := os.ReadDir("testdata/features")
	if err != nil || len(shaders) != len(files)-1 { // all but expect.glsl
		t.Fatalf("%d shaders were read from %d files: %v", len(shaders), len(files), err)
	}
	for _, s := range shaders {
		t.Run(s.ID(), func(t *testing.T) {
			t.Parallel()
			checksItself(t, s, 32)
			checksItself(t, s, 64)
			for _, chip := range isa.Chips {
				verifyAndAssemble(t, s, chip, "32")
				verifyAndAssemble(t, s, chip, "64")
			}
		})
	}
}

func verifyAndAssemble(t *testing.T, s testcorpus.Shader, chip *isa.Chip, wave string) {
	t.Helper()
	in, c := load(t, []testcorpus.Shader{s}), newCompiler(t, "validate", "on", "chip", chip.Name, "wave", wave)
	if strings.Contains(s.ID(), "matrices") && !chip.Has(isa.VWmmaF3216x16x16F16) {
		_, err := c.Compile(in[0].Input)
		if want := "unsupported: a product of cooperative matrices, on " + chip.Name; err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
		return
	}
	if verifyAll(t, c, in) != 1 {
		t.Errorf("not checked on %s, in waves of %s", chip.Name, wave)
	}
	p := mustCompile(t, c, in[0])
	if chip.Generation == isa.GFX10 && strings.Contains(p.Listing(), "idxen tfe") {
		return // the LLVM for this chip is too old to count the word of status among the results
	}
	testcorpus.CheckAssembly(t, chip, p.WaveSize, []testcorpus.Assembly{{Name: s.ID(), Listing: p.Listing(), Code: p.Code}})
}

// checksItself interprets a shader as it is translated, which is what verifying takes
// on trust.
func checksItself(t *testing.T, s testcorpus.Shader, waveSize int) {
	t.Helper()
	code, err := s.Translate(waveSize)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[uint64]int{}
	for seed := range uint64(device.Profiles) {
		world := device.New(&code.Interface, seed)
		if _, err := interp.Prepare(code).Run(world, interp.Options{StepLimit: 1e6}); err != nil {
			t.Fatal(err)
		}
		results := world.Buffer(device.Descriptor{})
		for _, page := range results.WrittenPages() {
			for at := page; at < page+device.PageSize; at += 4 {
				counts[results.Load(at, 4)]++
			}
		}
	}
	if counts[right] == 0 || counts[wrong] != 0 {
		t.Errorf("in waves of %d, %d results are right and %d wrong", waveSize, counts[right], counts[wrong])
	}
}
