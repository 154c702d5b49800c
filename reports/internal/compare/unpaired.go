package compare

import (
	"errors"
	"fmt"

	"github.com/shaderstat/shaderstat/db"
)

// CheckPaired fails if the runs have no shader or no statistic in common, since a
// report would then pass for one in which nothing changed. A shader that failed
// to compile pairs like any other.
func (c *Comparison) CheckPaired() error {
	if c.All.Shaders > 0 {
		return c.checkStatistics()
	}
	for p := range pairs(c.Before.Results, c.After.Results) {
		if p.Before != nil && p.After != nil {
			return nil
		}
	}
	return errors.New("no shader is in both runs: " + c.likelyCause())
}

func (c *Comparison) checkStatistics() error {
	if len(c.Statistics)+len(c.hashes) > 0 || len(c.Unpaired)+len(c.OneSided) == 0 {
		return nil
	}
	names := func(r *db.Run) (all []string) {
		for _, s := range r.Statistics {
			if s.Name != InputHash && s.Name != SourceHash {
				all = append(all, s.Name)
			}
		}
		return all
	}
	return fmt.Errorf("no statistic is in both runs, as happens with two kinds of compiler: before has %q, and after %q", names(c.Before), names(c.After))
}

func (c *Comparison) likelyCause() string {
	for _, side := range c.Sides() {
		switch r := side.Run; {
		case len(r.Results) > 0:
		case r.Finished.IsZero():
			return fmt.Sprintf("run %d did not finish, so repeat its command", r.ID)
		default:
			return fmt.Sprintf("the run %s has none, or none that --apps and --stage leave", side.Name)
		}
	}
	for _, cause := range causes {
		if before, after, found := c.alikeIn(cause.part); found {
			return fmt.Sprintf("%s; before has %q, and after %q", cause.text, before, after)
		}
	}
	text := "they seem to be of different corpora"
	if (c.Before.Origin == db.FromLog) != (c.After.Origin == db.FromLog) {
		text = "only one is a log of shader-db, which names shaders in its own way"
	}
	return fmt.Sprintf("%s; before has %q, and after %q", text, c.Before.Results[0].Shader, c.After.Results[0].Shader)
}

// causes say what it means if some part of a shader's name is in both runs.
var causes = []struct {
	part func(db.Shader) db.Shader
	text string
}{
	{
		func(s db.Shader) db.Shader { return db.Shader{App: s.App, Name: s.Name} },
		"only the stages differ, so the two compilers divide pipelines differently or have other names for the parts",
	},
	{
		func(s db.Shader) db.Shader { return db.Shader{Name: s.Name, Stage: s.Stage} },
		"only the apps differ, so an archive or a folder was renamed, or the corpus was given by another of its folders",
	},
	{
		func(s db.Shader) db.Shader { return db.Shader{App: s.App} },
		"the apps have other shaders, so they were recorded again or their files were renamed",
	},
}

// alikeIn returns a shader of each run that have the same part.
func (c *Comparison) alikeIn(part func(db.Shader) db.Shader) (before, after db.Shader, found bool) {
	byPart := map[db.Shader]db.Shader{}
	for _, r := range c.Before.Results {
		byPart[part(r.Shader)] = r.Shader
	}
	for _, r := range c.After.Results {
		before, found = byPart[part(r.Shader)]
		if found {
			return before, r.Shader, true
		}
	}
	return before, after, false
}
