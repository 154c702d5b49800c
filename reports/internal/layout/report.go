package layout

import "github.com/shaderstat/shaderstat/reports/internal/compare"

// A Report is a comparison, with what else a format may show.
type Report struct {
	*compare.Comparison
	Details  *Details
	Colour   bool
	Breaches []string       // of a gate
	List     compare.Lister // nil if there is no code to be had
}

// examples lists the code of up to n shaders, so that the work does not grow
// with the number that are affected.
func (r *Report) examples(n int, order compare.Order) ([]compare.Example, error) {
	if r.List == nil {
		return nil, nil
	}
	return r.Examples(r.List, r.Telling(n, order), false)
}
