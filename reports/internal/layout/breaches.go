package layout

import (
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/reports/internal/gate"
)

// Breach returns a line that says which limit was passed, by what and how far.
func Breach(b gate.Breach) string {
	const named = 3
	line := b.Limit.Text
	if b.Limit.Where != "" {
		line += " (" + b.Limit.Where + ")"
	}
	if b.Unmeasured != "" {
		return Printable(line + ": cannot be judged, since " + b.Unmeasured)
	}
	var cases []string
	for _, c := range first(b.Cases, named) {
		text := fmt.Sprintf("%s -> %s (%s)", number(c.Before), number(c.After), relative(c.Change))
		if b.Shaders != nil {
			text = Count(int(c.After), "shader")
		}
		cases = append(cases, strings.TrimSpace(c.Name+" "+text))
	}
	if more := len(b.Cases) - named; more > 0 {
		cases = append(cases, "and "+Count(more, "more "+string(b.Limit.Scope)))
	}
	line += ": " + strings.Join(cases, ", ")
	if b.Shaders != nil && b.Limit.Scope == gate.Total {
		line += ", such as " + b.Shaders[0].Shader().String()
	}
	return Printable(line)
}
