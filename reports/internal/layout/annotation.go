package layout

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/internal/lines"
	"github.com/shaderstat/shaderstat/reports/internal/annotate"
)

// An Annotation is a shader's source with the cost of each line, and how to show it.
type Annotation struct {
	*annotate.Shader
	Name, Config string
	// Context is how many lines are shown around each that has code. If it is negative,
	// the entry point's file is shown whole, and others with a few.
	Context int
	Colour  bool
}

const (
	includedContext = 3
	costliestLines  = 3
	quotedWidth     = 56 // characters of a line that a table shows
)

// excerpt returns the lines of a file that are shown, with nil for each gap.
func (a *Annotation) excerpt(f *annotate.File) (shown []*annotate.Line) {
	context := a.Context
	switch {
	case context >= 0:
	case f == a.Files[0]:
		context = len(f.Lines)
	default:
		context = includedContext
	}
	for i, run := range f.Excerpt(context) {
		if i > 0 {
			shown = append(shown, nil)
		}
		shown = append(shown, run...)
	}
	return shown
}

// unlined returns the rows for code that has no line.
func (a *Annotation) unlined() []*annotate.Line {
	return slices.DeleteFunc(slices.Clone(a.Unlined[:]), func(l *annotate.Line) bool { return !l.HasCode() })
}

var figureHeader = []string{"Instrs", "Cycles", "VGPRs", "In calls", "Line"}

// figures returns a line's cells under figureHeader.
func figures(l *annotate.Line) []string {
	cells := make([]string, len(figureHeader))
	if l.Instrs > 0 {
		cells[0], cells[1] = strconv.Itoa(l.Instrs), strconv.Itoa(l.Cycles)
	}
	if l.HasCode() {
		cells[2] = strconv.Itoa(l.Live)
	}
	if l.Calls.Instrs > 0 {
		cells[3] = fmt.Sprintf("%d/%d", l.Calls.Instrs, l.Calls.Cycles)
	}
	if l.File != nil {
		cells[4] = strconv.Itoa(l.Number)
	}
	return cells
}

func sourceText(l *annotate.Line) string {
	if l.Ambiguous {
		return "(#line gives several lines this number)"
	}
	return Printable(l.Text)
}

// quotation returns a line's text for a table that names it in another column.
func quotation(l *annotate.Line) string {
	if l.File == nil {
		return ""
	}
	return abridge(sourceText(l))
}

// abridge returns the start of a line, without its indentation.
func abridge(text string) string {
	runes := []rune(strings.TrimSpace(text))
	if len(runes) > quotedWidth {
		runes = append(runes[:quotedWidth-1], '…')
	}
	return string(runes)
}

// peakMark says what a line has to do with the peak.
func (a *Annotation) peakMark(l *annotate.Line) string {
	switch slices.Index(a.Peak.Stack, l) {
	case -1:
		return ""
	case 0:
		return "peak"
	}
	return "peak, in this call"
}

// AnnotationText writes an annotation for a terminal. The summary comes last, where it
// stays in sight.
func AnnotationText(w *bufio.Writer, a *Annotation) error {
	widths := mapped(figureHeader, func(title string) int { return len(title) })
	for _, l := range a.Lines() {
		for i, cell := range figures(l) {
			widths[i] = max(widths[i], len(cell))
		}
	}
	row := func(cells []string, text string) string {
		var b strings.Builder
		for i, cell := range cells {
			fmt.Fprintf(&b, "%*s  ", widths[i], cell)
		}
		return strings.TrimRight(b.String()+text, " ")
	}
	write := func(l *annotate.Line) {
		text, mark := row(figures(l), sourceText(l)), a.peakMark(l)
		if mark != "" {
			text = worse.paint(text+"  <- "+mark, a.Colour)
		}
		fmt.Fprintln(w, text)
	}
	fmt.Fprintf(w, "%s (%s)\n", Printable(a.Name), Printable(a.Config))
	for _, f := range a.Files {
		fmt.Fprintf(w, "\n%s\n", row(figureHeader, Printable(f.Name)))
		for _, l := range a.excerpt(f) {
			if l == nil {
				fmt.Fprintln(w, row([]string{"", "", "", "", "..."}, ""))
			} else {
				write(l)
			}
		}
	}
	fmt.Fprintln(w)
	for _, l := range a.unlined() {
		write(l)
	}
	fmt.Fprintln(w, row([]string{strconv.Itoa(a.Total.Instrs), strconv.Itoa(a.Total.Cycles), strconv.Itoa(a.Peak.VGPRs), "", ""}, "in all"))
	drawAll(w, a.valueGrids()...)
	fmt.Fprintf(w, "\n%s\n", strings.Join(a.findings(), "\n"))
	return nil
}

// stackText says where some code is.
func stackText(stack []*annotate.Line, quote func(string) string) string {
	return strings.Join(mapped(stack, func(l *annotate.Line) string { return quote(l.String()) }), ", called from ")
}

// peaks returns those whose values are shown.
func (a *Annotation) peaks() []*annotate.Peak {
	if a.Unscheduled == nil || slices.Equal(a.Unscheduled.Stack, a.Peak.Stack) {
		return []*annotate.Peak{&a.Peak}
	}
	return []*annotate.Peak{&a.Peak, a.Unscheduled}
}

// valueGrids has a grid for each of the peaks.
func (a *Annotation) valueGrids() []titledGrid {
	return mapped(a.peaks(), func(p *annotate.Peak) titledGrid {
		g := titledGrid{"Live at the peak", grid{header: []string{"Value", "Defined at", "Source", "VGPRs"}, left: 3}}
		if p == a.Unscheduled {
			g.title += " before scheduling"
		}
		for _, v := range p.Values {
			g.rows = append(g.rows, []string{valueName(v), v.Line.String(), quotation(v.Line), strconv.Itoa(v.VGPRs)})
		}
		return g
	})
}

// valueName falls back on the text, since optimisers drop the names of variables.
func valueName(v annotate.Value) string {
	switch assigned := v.Line.Assigned(); {
	case v.Name != "":
		return v.Name
	case assigned != "":
		return "(for " + assigned + ")"
	}
	return "(unnamed)"
}

// findings returns the sentences that sum an annotation up.
func (a *Annotation) findings() (sentences []string) {
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	say("The pressure peaks at %s, at %s.", Count(a.Peak.VGPRs, "live VGPR"), stackText(a.Peak.Stack, Printable))
	if u := a.Unscheduled; u != nil {
		say("The scheduler takes spare registers to start loads early. What counts is the peak before that: %d, at %s.", u.VGPRs, stackText(u.Stack, Printable))
	}
	if a.ToStopSpilling > 0 {
		say("Only %d fit in registers: %d must go to stop the spilling.", a.Room, a.ToStopSpilling)
	}
	reserved := ""
	if a.Reserved > 0 {
		reserved = fmt.Sprintf(" (%d of them for work across lanes or spilled SGPRs)", a.Reserved)
	}
	say("%d VGPRs are allocated%s, and a SIMD holds %s of %d. %s", a.VGPRs, reserved, Count(a.Waves, "wave"), a.WaveSize, a.nextWave())
	costliest := mapped(a.Costliest(costliestLines), func(l *annotate.Line) string { return fmt.Sprintf("%s (%d)", Printable(l.String()), l.Cycles) })
	if len(costliest) > 0 {
		say("Most cycles: %s.", strings.Join(costliest, ", "))
	}
	if n := a.Unlined[lines.NoLine].Instrs; n > 0 {
		say("The module gives no line for %s.", Count(n, "instruction"))
	}
	for _, f := range a.Files {
		if !f.HasText {
			say("There is no text of %s in the module, or only a damaged one. --source-dir can name a folder that has it.", Printable(f.Name))
		}
	}
	return sentences
}

func (a *Annotation) nextWave() string {
	switch {
	case a.Waves == a.Slots:
		return "That is the most that it can."
	case a.NextWaves == 0:
		return "LDS allows no more, so fewer VGPRs would gain none."
	case a.ToGainWave == 0:
		return fmt.Sprintf("%d would allow %d. The live values are few enough, but vectors and arguments need their places.", a.NextVGPRs, a.NextWaves)
	}
	return fmt.Sprintf("%d must go to gain a wave: %d VGPRs allow %d.", a.ToGainWave, a.NextVGPRs, a.NextWaves)
}
