package worker

import (
	"encoding/gob"
	"reflect"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/shader"
)

// A Request is one of the types below. All but [Compile] are for the first
// configuration of the [Setup].
type Request interface {
	input() *shader.Input
}

type (
	// Compile asks for statistics under some configurations.
	Compile struct {
		Source
		Configs []int // indices of Setup.Configs
	}
	// Time asks what compiling costs, in all and in each pass.
	Time struct{ Source }
	// List asks for statistics and assembly.
	List struct{ Source }
	// Trace asks for what List does, and for the IR and the effect of each pass.
	Trace struct{ Source }
	// Verify asks for a verdict.
	Verify struct {
		Source
		Seeds []uint64      // none for the compiler's own choice
		Whole *shader.Whole // with a Recording
	}
	// Ablate asks the embedded compiler what leaving out each pass or rule does.
	Ablate struct {
		Source
		Part compiler.Part
	}
	// Grep asks it where a pattern occurs, or if that is empty which shapes do.
	Grep struct {
		Source
		Pattern string
	}
	// Identify asks which driver a worker has.
	Identify struct{}
)

var requestTypes = []Request{Compile{}, Time{}, List{}, Trace{}, Verify{}, Ablate{}, Grep{}, Identify{}}

func init() {
	for _, r := range requestTypes {
		gob.RegisterName(reflect.TypeOf(r).Name(), r) // without the module's path
	}
}

// A Source is a shader, or for a driver perhaps a whole pipeline.
type Source struct {
	Input     *shader.Input
	Recording *corpus.Recording
}

func (s Source) input() *shader.Input { return s.Input }
func (Identify) input() *shader.Input { return nil }

// outcomeCount returns how many outcomes answer a request.
func outcomeCount(r Request) int {
	if c, ok := r.(Compile); ok {
		return len(c.Configs)
	}
	return 1
}
