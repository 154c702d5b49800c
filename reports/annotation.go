package reports

import (
	"bufio"
	"fmt"
	"io"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/annotate"
	"github.com/shaderstat/shaderstat/reports/internal/layout"
)

var annotationFormats = map[string]func(*bufio.Writer, *layout.Annotation) error{
	"text": layout.AnnotationText, "html": layout.AnnotationHTML, "json": layout.AnnotationJSON,
}

// An AnnotationStyle says how to show the cost of a shader's lines.
type AnnotationStyle struct {
	Format string // text, html or json
	// Context is how many lines are shown around each that has code. If it is negative,
	// the entry point's file is shown whole, and others with a few.
	Context int
	Colour  bool
}

// Check refuses a format that does not exist.
func (s AnnotationStyle) Check() error {
	if annotationFormats[s.Format] == nil {
		return fmt.Errorf("unknown format %q: choose text, html or json", s.Format)
	}
	return nil
}

// Annotate writes the source of a shader, with what each line costs under a
// configuration. Its listing must have lines, and the style must pass its check.
func Annotate(w io.Writer, shader, config string, l *db.Listing, style AnnotationStyle) error {
	out := bufio.NewWriter(w)
	a := &layout.Annotation{Shader: annotate.New(l), Name: shader, Config: config, Context: style.Context, Colour: style.Colour}
	err := annotationFormats[style.Format](out, a)
	if err != nil {
		return err
	}
	return out.Flush()
}
