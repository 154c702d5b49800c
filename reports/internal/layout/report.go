package layout

import "github.com/shaderstat/shaderstat/reports/internal/compare"

// A Report is a comparison, with what else a format may show.
type Report struct {
	*compare.Comparison
	// Role is what the run before is to a night, such as "baseline", if this is one.
	Role     string
	Details  *Details
	Colour   bool
	Breaches []string // of a gate
	// Examples has the code of the shaders that the format's [compare.Sample] names,
	// unless there is none to be had.
	Examples []compare.Example
}

// The shaders whose code a format shows. They are few, so that the work does not
// grow with the number that are affected.
var (
	MarkdownSample = compare.Sample{Size: 3, Order: compare.Smallest}
	HTMLSample     = compare.Sample{Size: 200, Order: compare.Percentage}
)
