package compiler_test

import (
	"fmt"
	"log"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/corpus"
)

func Example() {
	builtIn, err := corpus.Open()
	if err != nil {
		log.Fatal(err)
	}
	input, err := builtIn.Shaders[0].Load()
	if err != nil {
		log.Fatal(err)
	}

	c, err := compiler.New(compiler.Config{Options: map[string]string{"wave": "32"}})
	if err != nil {
		log.Fatal(err)
	}
	program, err := c.Compile(*input)
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := c.Verify(*input)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(program.WaveSize, program.Stats[0].Name, verdict.Status)
	// Output: 32 MaxWaves ok
}
