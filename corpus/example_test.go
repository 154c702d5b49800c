package corpus_test

import (
	"fmt"
	"log"

	"github.com/shaderstat/shaderstat/corpus"
)

func Example() {
	c, err := corpus.Open() // with no paths, the built-in corpus
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range c.Shaders[:2] {
		in, err := s.Load()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(s.ID(), in.Module.Entry)
	}
	// Output:
	// characters/cloth.comp+SPRINGS=12/cs main
	// characters/cloth.comp+SPRINGS=12+COLLIDE/cs main
}
