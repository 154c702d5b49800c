package layout

import (
	"bufio"
	_ "embed"
	"fmt"
	"html/template"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/reports/internal/annotate"
)

var (
	//go:embed page/annotation.html
	annotationTemplate string
	//go:embed page/annotation.css
	annotationStyle string
	//go:embed page/annotation.js
	annotationScript string
)

type annotationPage struct {
	Style        template.CSS
	Script       template.JS
	Name, Config string
	Total        annotate.Cost
	Findings     []string
	Plot         pressurePlot
	Header       []string
	Files        []htmlFile
	Code         []htmlInstruction
	Values       []htmlTable
}

type htmlFile struct {
	Name  string
	Lines []htmlLine
}

type htmlLine struct {
	ID         string // empty unless it has code
	Figures    []string
	Text, Mark string
}

type htmlInstruction struct {
	Label, Text, Cycles, Place string
	Live                       int
	// Stack has the IDs of its lines.
	Stack  string
	IsPeak bool
}

// A pressurePlot has a unit across for each instruction, and one down for each VGPR.
type pressurePlot struct {
	Width, Height int
	Outline       string // a path
	PeakAt, Peak  int
	// Goal is the most that may be live for more waves, or zero.
	Goal, GoalWaves int
}

// AnnotationHTML writes a page that needs no other file.
func AnnotationHTML(w *bufio.Writer, a *Annotation) error {
	t, err := parsePage("annotation", annotationTemplate)
	if err != nil {
		return err
	}
	ids := lineIDs(a)
	p := annotationPage{
		Style: template.CSS(pageStyle + annotationStyle), Script: template.JS(annotationScript),
		Name: Printable(a.Name), Config: Printable(a.Config), Total: a.Total, Findings: a.findings(),
		Plot: newPressurePlot(a), Header: figureHeader, Files: htmlFiles(a, ids),
	}
	for i, in := range a.Code {
		stack := mapped(in.Stack, func(l *annotate.Line) string { return ids[l] })
		p.Code = append(p.Code, htmlInstruction{
			Label: in.Label, Text: in.Text, Cycles: strconv.FormatFloat(in.Cycles, 'f', 1, 64), Place: stackText(in.Stack, Printable),
			Live: in.Live, Stack: strings.Join(stack, " "), IsPeak: i == a.Peak.Instruction,
		})
	}
	for i, g := range a.valueGrids() {
		table := g.html(g.title)
		for row, v := range a.peaks()[i].Values {
			if ids[v.Line] != "" {
				table.Rows[row][1].Link = "#" + ids[v.Line]
			}
		}
		p.Values = append(p.Values, table)
	}
	return t.Execute(w, p)
}

// lineIDs names each line that has code, by the number of its file and its own.
func lineIDs(a *Annotation) map[*annotate.Line]string {
	ids := map[*annotate.Line]string{}
	for i, f := range a.Files {
		for _, l := range f.Lines {
			if l.HasCode() {
				ids[l] = fmt.Sprintf("f%d-%d", i+1, l.Number)
			}
		}
	}
	for _, l := range a.unlined() {
		ids[l] = sectionID(l.Text)
	}
	return ids
}

func htmlFiles(a *Annotation, ids map[*annotate.Line]string) []htmlFile {
	row := func(l *annotate.Line) htmlLine {
		if l == nil {
			return htmlLine{Figures: make([]string, len(figureHeader)), Text: "⋮"}
		}
		return htmlLine{ids[l], figures(l), sourceText(l), a.peakMark(l)}
	}
	files := mapped(a.Files, func(f *annotate.File) htmlFile { return htmlFile{Printable(f.Name), mapped(a.excerpt(f), row)} })
	if len(a.unlined()) > 0 {
		files = append(files, htmlFile{"Code without a line", mapped(a.unlined(), row)})
	}
	return files
}

func newPressurePlot(a *Annotation) pressurePlot {
	p := pressurePlot{Width: len(a.Code), Height: max(a.VGPRs, a.Peak.VGPRs), PeakAt: a.Peak.Instruction, Peak: a.Peak.VGPRs}
	if a.NextWaves > 0 {
		p.Goal, p.GoalWaves = a.NextVGPRs-a.Reserved, a.NextWaves
	}
	var outline strings.Builder
	outline.WriteString("M0 0")
	for i, in := range a.Code {
		if i == 0 || in.Live != a.Code[i-1].Live {
			fmt.Fprintf(&outline, "H%dV%d", i, in.Live)
		}
	}
	p.Outline = fmt.Sprintf("%sH%dV0", outline.String(), p.Width)
	return p
}
