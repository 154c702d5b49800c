package compare

import (
	"fmt"
	"testing"

	"github.com/shaderstat/shaderstat/db"
)

// changing returns a comparison in which a statistic goes from 10000 to some total.
func changing(affected int, name string, after float64) *Comparison {
	return &Comparison{
		Statistics: []Statistic{{Statistic: db.Statistic{Name: name}}},
		All:        Group{Shaders: 1000, Affected: affected, Totals: []Total{{Affected: Change{10000, after}}}},
	}
}

func TestFold(t *testing.T) {
	instrs := func(after float64) *Comparison { return changing(100, "Instrs", after) }
	losing := instrs(9000)
	losing.Lost = make([]Pair, 1)
	for name, c := range map[string]struct {
		chips []*Comparison
		want  string
	}{
		"within a quarter":    {[]*Comparison{instrs(9000), instrs(9240)}, "[[0 1]]"},
		"past a quarter":      {[]*Comparison{instrs(9000), instrs(9260)}, "[[0] [1]]"},
		"within half a point": {[]*Comparison{instrs(10000), instrs(9951)}, "[[0 1]]"},
		"opposite":            {[]*Comparison{instrs(10020), instrs(9980)}, "[[0] [1]]"},
		"opposite but tiny":   {[]*Comparison{instrs(10005), instrs(9995)}, "[[0 1]]"},
		"fewer affected":      {[]*Comparison{instrs(9000), changing(74, "Instrs", 9000)}, "[[0] [1]]"},
		"another statistic":   {[]*Comparison{instrs(10000), changing(100, "Scratch", 11000)}, "[[0] [1]]"},
		"dual issue":          {[]*Comparison{instrs(10000), changing(100, "VOPD", 11000)}, "[[0 1]]"},
		"lost":                {[]*Comparison{instrs(9000), losing}, "[[0] [1]]"},
		"no chain":            {[]*Comparison{instrs(9000), instrs(9200), instrs(9360)}, "[[0] [1 2]]"},
		"apart in the list":   {[]*Comparison{instrs(9000), instrs(5000), instrs(9000)}, "[[0 2] [1]]"},
	} {
		got := fmt.Sprint(Fold(c.chips))
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
