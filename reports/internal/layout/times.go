package layout

import (
	"bufio"
	"fmt"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/trend"
)

// Times writes where a run's compile time went, with its changes if there are any.
func Times(w *bufio.Writer, r *db.Run, changes []trend.TimeChange) {
	total := trend.Total(r.Timings)
	fmt.Fprintf(w, "Run %d compiles in %s of processor time, the median of %s.\n", r.ID, compileSeconds(total.Median()), Count(len(total.Seconds), "repeat"))
	bySubject := map[trend.Subject]trend.TimeChange{}
	for _, c := range changes {
		bySubject[c.Subject] = c
	}
	for _, section := range []struct {
		kind    db.TimingKind
		heading string
	}{{db.AppTime, "App"}, {db.PassTime, "Pass"}, {db.ShaderTime, "Slowest shaders"}} {
		g := grid{header: []string{section.heading, "Time", "Share"}, left: 1}
		judged := len(changes) > 0 && section.kind != db.ShaderTime
		if judged {
			g.header = append(g.header, "Change", "p", "Verdict")
		}
		for _, t := range r.Timings {
			if t.Kind != section.kind {
				continue
			}
			row := []string{t.Name, compileSeconds(t.Median()), fmt.Sprintf("%.1f%%", 100*t.Median()/total.Median())}
			if c, ok := bySubject[trend.SubjectOf(t)]; ok && judged {
				row = append(row, fmt.Sprintf("%+.1f%%", 100*(c.Ratio-1)), fmt.Sprintf("%.3f", c.P), timeVerdict(c))
			} else if judged {
				row = append(row, "", "", "other shaders")
			}
			g.rows = append(g.rows, row)
		}
		if len(g.rows) > 0 {
			g.draw(w)
		}
	}
}

// TimeSummary says in a sentence whether compile time changed.
func TimeSummary(changes []trend.TimeChange) string {
	if len(changes) == 0 {
		return "Compile time is not compared: no app was timed with the same shaders in both runs."
	}
	c := changes[0]
	text := fmt.Sprintf("Compile time: %s (%+.1f%%, p = %.3f)", timeVerdict(c), 100*(c.Ratio-1), c.P)
	for _, c := range changes[1:] {
		if c.Flagged && (c.Pass != "" || !changes[0].Flagged) {
			text += fmt.Sprintf("; %s %s (%+.1f%%)", subjectName(c.Subject, code), timeVerdict(c), 100*(c.Ratio-1))
		}
	}
	return text + "."
}

func timeVerdict(c trend.TimeChange) string {
	switch {
	case !c.Flagged:
		return "no clear change"
	case c.Ratio > 1:
		return "SLOWER"
	}
	return "faster"
}

func compileSeconds(s float64) string {
	if s < 1 {
		return fmt.Sprintf("%.1f ms", s*1000)
	}
	return fmt.Sprintf("%.2f s", s)
}
