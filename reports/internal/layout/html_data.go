package layout

import (
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// htmlData is what the script reads. Its lists have an item for each affected shader.
type htmlData struct {
	Shaders    []string          `json:"shaders"`
	Apps       htmlCategory      `json:"apps"`
	Stages     htmlCategory      `json:"stages"`
	Statistics []htmlColumn      `json:"statistics"`
	Diffs      map[int][]string  `json:"diffs"`
	Lines      map[int]htmlLines `json:"lines"`
	Missing    map[int]string    `json:"missing"` // why a diff could not be made
	Command    string            `json:"command"` // that shows a diff, less the shader
}

// htmlLines are the source lines that changed in a shader.
type htmlLines struct {
	Note   string     `json:"note"`
	Title  string     `json:"title"`
	Header []string   `json:"header"`
	Rows   [][]string `json:"rows"`
}

type htmlColumn struct {
	Name         string    `json:"name"`
	MoreIsBetter bool      `json:"moreIsBetter"`
	Comparable   bool      `json:"comparable"`
	Before       []float64 `json:"before"`
	After        []float64 `json:"after"`
	Absent       []int     `json:"absent"` // the shaders that lack it on a side
}

func newHTMLData(r *Report) htmlData {
	d := htmlData{
		Shaders: mapped(r.Affected, func(p compare.Pair) string { return Printable(p.Shader().String()) }),
		Apps:    newHTMLCategory(r.Affected, func(s db.Shader) string { return s.App }),
		Stages:  newHTMLCategory(r.Affected, func(s db.Shader) string { return s.Stage }),
		Diffs:   map[int][]string{}, Lines: map[int]htmlLines{}, Missing: map[int]string{},
	}
	if r.hasCode() {
		d.Command = command(diffWords(r.Comparison)...)
	}
	d.Statistics = mapped(r.Moved(), func(i int) htmlColumn {
		s := &r.Statistics[i]
		column := htmlColumn{Printable(s.Name), s.Better == db.More, r.Comparable(i), make([]float64, len(r.Affected)), make([]float64, len(r.Affected)), []int{}}
		for j, p := range r.Affected {
			if before, after, ok := s.Values(p); ok {
				column.Before[j], column.After[j] = before, after
			} else {
				column.Absent = append(column.Absent, j)
			}
		}
		return column
	})
	for _, e := range r.Examples {
		i := slices.Index(r.Affected, e.Pair)
		if !e.HasCode() {
			d.Missing[i] = Printable(e.Missing())
			continue
		}
		if source := newLineChanges(r.Comparison, &e, exampleLines, Printable); len(source.notes)+len(source.rows) > 0 {
			rows := mapped(source.rows, func(row []string) []string { return mapped(row, Printable) })
			d.Lines[i] = htmlLines{strings.Join(source.notes, " "), source.title, source.header, rows}
		}
		lines := exampleDiff(&e, 3)
		if more := len(lines) - htmlDiff; more > 0 {
			lines = append(lines[:htmlDiff], "@@ "+Count(more, "more line")+" left out @@")
		}
		d.Diffs[i] = append([]string{}, lines...)
	}
	return d
}

// An htmlCategory is the apps or the stages, sorted, and the index of each shader's.
type htmlCategory struct {
	Names []string `json:"names"`
	Of    []int    `json:"of"`
}

func newHTMLCategory(pairs []compare.Pair, nameOf func(db.Shader) string) htmlCategory {
	all := mapped(pairs, func(p compare.Pair) string { return Printable(nameOf(p.Shader())) })
	names := slices.Clone(all)
	slices.Sort(names)
	names = slices.Compact(names)
	return htmlCategory{names, mapped(all, func(name string) int {
		i, _ := slices.BinarySearch(names, name)
		return i
	})}
}
