package compiler_test

import (
	"strconv"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
)

func TestLLVMAssemblesOurListingsToOurBytes(t *testing.T) {
	forBothCorpora(t, func(t *testing.T, shaders []named) {
		for _, chip := range isa.Chips {
			for _, waveSize := range []int{64, 32} {
				c := newCompiler(t, "chip", chip.Name, "wave", strconv.Itoa(waveSize))
				var programs []testcorpus.Assembly
				for _, s := range shaders {
					p := mustCompile(t, c, s)
					programs = append(programs, testcorpus.Assembly{Name: s.id, Listing: p.Listing(), Code: p.Code})
				}
				testcorpus.CheckAssembly(t, chip, waveSize, programs)
			}
		}
	})
}
