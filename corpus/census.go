package corpus

// A Census counts the shaders of an app, or of a whole corpus.
type Census struct {
	App     string // empty for the corpus
	Shaders int    // that could be read
	// Duplicates are the shaders with the same input as an earlier one in the
	// same census.
	Duplicates int
	Stages     map[string]int
}

// Census counts each app, in order, and the whole corpus.
func (c *Corpus) Census() (apps []Census, total Census) {
	for rest := c.Shaders; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].App == rest[0].App {
			n++
		}
		apps, rest = append(apps, census(rest[0].App, rest[:n])), rest[n:]
	}
	return apps, census("", c.Shaders)
}

func census(app string, shaders []Shader) Census {
	c := Census{App: app, Stages: map[string]int{}}
	distinct := map[Digest]bool{}
	for _, s := range shaders {
		if s.Err != nil {
			continue
		}
		c.Shaders++
		c.Stages[s.Stage]++
		distinct[s.Digest] = true
	}
	c.Duplicates = c.Shaders - len(distinct)
	return c
}
