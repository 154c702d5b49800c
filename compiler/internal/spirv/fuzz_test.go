package spirv_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/fault"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/spv"
)

var mutants = flag.Int("mutants", 20_000, "how many damaged modules to translate")

type module struct {
	data  []byte
	stage ir.Stage
}

func smallModules(t testing.TB) (modules []module) {
	shaders := testcorpus.BuiltIn(t)
	if *extra != "" {
		shaders = testcorpus.Open(t, *extra)
	}
	for _, shader := range shaders {
		if shader.Size > 12<<10 {
			continue
		}
		in, err := shader.Load()
		if err != nil {
			t.Fatal(err)
		}
		stage, _ := ir.ParseStage(shader.Stage)
		modules = append(modules, module{in.Module.SPIRV, stage})
	}
	return modules
}

// translateOrFault checks that a module gives IR or a named fault.
func translateOrFault(t *testing.T, m module) {
	_, err := spirv.Translate(m.data, spirv.Options{Entry: "main", Stage: m.stage, WaveSize: 64})
	_, slotsErr := spirv.InputSlots(m.data, "main", m.stage)
	for _, err := range []error{err, slotsErr} {
		if f, ok := errors.AsType[*fault.Error](err); err != nil && (!ok || f.Kind == fault.Internal) {
			t.Fatal(err)
		}
	}
}

func FuzzTranslate(f *testing.F) {
	for modules := range slices.Chunk(smallModules(f), 8) {
		f.Add(modules[0].data, uint8(modules[0].stage))
	}
	f.Fuzz(func(t *testing.T, data []byte, stage uint8) { translateOrFault(t, module{data, ir.Stage(stage % 3)}) })
}

func TestDamagedModules(t *testing.T) {
	modules, r := smallModules(t), rand.New(rand.NewPCG(1, 1))
	for range *mutants {
		m := modules[r.IntN(len(modules))]
		m.data = damaged(t, m.data, r)
		translateOrFault(t, m)
	}
}

// damaged changes whole operands and opcodes, which gets further into the
// translator than changing bytes does.
func damaged(t *testing.T, code []byte, r *rand.Rand) []byte {
	words, err := spv.Read(code)
	if err != nil {
		t.Fatal(err)
	}
	for range 1 + r.IntN(3) {
		switch word := &words[5+r.IntN(len(words)-5)]; {
		case *word>>16 != 0:
			*word = *word&^0xffff | r.Uint32N(400)
		case r.IntN(2) == 0:
			*word += r.Uint32N(9) - 4
		default:
			*word = r.Uint32N(words.Bound())
		}
	}
	return words.Bytes()
}
