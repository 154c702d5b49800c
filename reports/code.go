package reports

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
)

// A Lister returns a listing for each of some shaders that compiled in a run, as
// harness.Recompiler does. With passes, they have more than the assembly.
type Lister func(r *db.Run, shaders []db.Shader, passes bool) ([]db.Listing, error)

// A DiffStyle says how to show the code of a shader.
type DiffStyle = layout.DiffStyle

// Diff writes the code of a shader before and after. The shader is named as
// reports print it, or by any unique part of that.
func (c *Comparison) Diff(w io.Writer, list Lister, shader string, style DiffStyle) error {
	e, err := c.example(list, shader)
	if err != nil {
		return err
	}
	if style.Text(&e.Old) == "" || style.Text(&e.New) == "" {
		return fmt.Errorf("there is no %s for %s: %s", strings.ToUpper(style.Form), e.Shader(), cmp.Or(e.Missing(), "its compiler gives none"))
	}
	return buffered(w, func(w *bufio.Writer) { layout.Diff(w, c.c, e, style) })
}

// Explain writes which pass made the difference in a shader, which is named as
// for [Comparison.Diff].
func (c *Comparison) Explain(w io.Writer, list Lister, shader string) error {
	e, err := c.example(list, shader)
	if err != nil {
		return err
	}
	return buffered(w, func(w *bufio.Writer) { layout.Explain(w, c.c, e) })
}

// Causes groups the affected shaders by how their instructions changed, and
// writes the n largest groups.
func (c *Comparison) Causes(w io.Writer, list Lister, n int, colour bool) error {
	const atOnce = 2000 // listings in memory
	causes := compare.NewCauses()
	for pairs := range slices.Chunk(c.c.BySize(), atOnce) {
		examples, err := c.fetch(list, pairs, false)
		if err != nil {
			return err
		}
		for i := range examples {
			causes.Add(&examples[i])
		}
	}
	smallest, err := c.fetch(list, causes.Group(n), true)
	if err != nil {
		return err
	}
	if causes.Unlisted > 0 && len(causes.Groups) == 0 {
		return errors.New("there is no code for the affected shaders: " + causes.Missing)
	}
	return buffered(w, func(w *bufio.Writer) { layout.Causes(w, c.c, causes, smallest, colour) })
}

// shared finds a shader that compiled on both sides.
func (c *Comparison) shared(shader string) (compare.Pair, error) {
	p, err := c.c.Lookup(shader, Printable)
	if err != nil {
		return p, err
	}
	for i, r := range [...]*db.Result{p.Before, p.After} {
		switch side := c.c.Sides()[i].Name; {
		case r == nil:
			return p, fmt.Errorf("%s is not in the run %s", p.Shader(), side)
		case r.Failure != nil:
			return p, fmt.Errorf("%s failed to compile %s: %s: %s", p.Shader(), side, r.Failure.Kind, r.Failure.Detail)
		}
	}
	return p, nil
}

// example returns a shader that has its assembly on both sides.
func (c *Comparison) example(list Lister, shader string) (*compare.Example, error) {
	p, err := c.shared(shader)
	if err != nil {
		return nil, err
	}
	examples, err := c.fetch(list, []compare.Pair{p}, true)
	if err != nil {
		return nil, err
	}
	if e := &examples[0]; !e.HasCode() {
		return nil, fmt.Errorf("there is no code for %s: %s", p.Shader(), e.Missing())
	}
	return &examples[0], nil
}

// fetch gets the code of some shared shaders.
func (c *Comparison) fetch(list Lister, pairs []compare.Pair, passes bool) ([]compare.Example, error) {
	if len(pairs) == 0 {
		return nil, nil
	}
	shaders := make([]db.Shader, len(pairs))
	for i, p := range pairs {
		shaders[i] = p.Shader()
	}
	before, err := c.listBefore(list, shaders, passes)
	if err != nil {
		return nil, err
	}
	after, err := list(c.c.After, shaders, passes)
	if err != nil {
		return nil, err
	}
	examples := make([]compare.Example, len(pairs))
	for i, p := range pairs {
		examples[i] = compare.Example{Pair: p, Old: before[p.Shader()], New: after[i]}
	}
	return examples, nil
}

// listBefore gets the code of each shader from the run that has its result before.
func (c *Comparison) listBefore(list Lister, shaders []db.Shader, passes bool) (map[db.Shader]db.Listing, error) {
	byRun := map[*db.Run][]db.Shader{}
	for _, s := range shaders {
		run := c.c.RunBefore(s)
		byRun[run] = append(byRun[run], s)
	}
	code := map[db.Shader]db.Listing{}
	for run, own := range byRun {
		listings, err := list(run, own, passes)
		if err != nil {
			return nil, err
		}
		for i, s := range own {
			code[s] = listings[i]
		}
	}
	return code, nil
}
