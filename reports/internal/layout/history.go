package layout

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/trend"
)

const (
	sparklineWidth = 40
	findingsShown  = 40
)

// HistoryTable writes the trends of an app, or with none of the whole corpus, for
// a terminal.
func HistoryTable(w *bufio.Writer, h *trend.History, app string) {
	fmt.Fprintf(w, "%s\n%s\n", historyTitle(h, app, Printable), HistoryVerdicts(h))
	for _, m := range h.Outage() {
		cause, _, _ := strings.Cut(m.Cause, "\n")
		fmt.Fprintf(w, "NO RUN on %s: %s\n", moment(m.Started), Printable(cause))
	}
	writeTrends(w, h, app, func(s string) string { return s }, func(g grid) { g.draw(w) })
}

// HistoryMarkdown is [HistoryTable] for a web page, with the state of the latest night.
func HistoryMarkdown(w *bufio.Writer, h *trend.History, app string, latest []*Report, breaches []string) {
	fmt.Fprintf(w, "## %s\n", historyTitle(h, app, code))
	newStatus(h, latest, breaches, code).markdown(w)
	fmt.Fprintf(w, "\n%s\n", HistoryVerdicts(h))
	writeTrends(w, h, app, code, func(g grid) { g.markdown(w) })
}

func writeTrends(w *bufio.Writer, h *trend.History, app string, quote func(string) string, write func(grid)) {
	if len(h.Runs) == 0 {
		return
	}
	write(trendGrid(h, app, quote))
	g, rest := findingGrid(h, app, quote)
	if len(g.rows) > 0 {
		fmt.Fprintln(w, "\nSteps and drifts, the latest first:")
		write(g)
	}
	fmt.Fprint(w, rest)
}

func historyTitle(h *trend.History, app string, quote func(string) string) string {
	title := "Series " + quote(h.Series)
	if app != "" {
		title += ", app " + quote(app)
	}
	if len(h.Runs) == 0 {
		return title + ": no run yet"
	}
	const day = "2006-01-02"
	return fmt.Sprintf("%s: %s from %s to %s (UTC)", title, Count(len(h.Runs), "run"),
		h.Runs[0].Started.UTC().Format(day), h.Runs[len(h.Runs)-1].Started.UTC().Format(day))
}

// HistoryVerdicts says in a sentence what verifying the runs showed.
func HistoryVerdicts(h *trend.History) string {
	var wrong []string
	verified := 0
	for _, p := range slices.Backward(h.Runs) {
		if p.Miscompiled > 0 {
			wrong = append(wrong, fmt.Sprintf("run %d (%s)", p.Run, Count(p.Miscompiled, "shader")))
		}
		if p.Verified > 0 {
			verified++
		}
	}
	switch {
	case len(wrong) > 0:
		return fmt.Sprintf("MISCOMPILED in %s: a gain there may be wrong code.", some(wrong, 5))
	case verified > 0:
		return fmt.Sprintf("Shaders were verified in %s, and none was miscompiled.", Count(verified, "run"))
	}
	return Unverified
}

func trendGrid(h *trend.History, app string, quote func(string) string) grid {
	g := grid{header: []string{"Statistic", "Trend", "Latest", "Since previous", "Since first"}, left: 2}
	last := len(h.Runs) - 1
	for _, l := range h.Lines {
		if l.App != app || l.Pass != "" {
			continue
		}
		latest := strconv.FormatFloat(math.Round(l.Levels[last]*1e3)/1e3, 'f', -1, 64)
		if l.Statistic == trend.CompileTime {
			latest = compileSeconds(l.Levels[last])
		}
		g.rows = append(g.rows, []string{quote(l.Statistic), sparkline(l), latest, relative(l.Change(max(0, last-1), last)), relative(l.Change(0, last))})
	}
	return g
}

// sparkline spans the line's own range, which for a time is at least a fifth of
// it, so that noise looks small. In a long line, a bar is the last of several runs.
func sparkline(l *trend.Line) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	low, high := slices.Min(l.Levels), slices.Max(l.Levels)
	if l.Statistic == trend.CompileTime {
		high = max(high, low*1.2)
	}
	line := make([]rune, min(len(l.Levels), sparklineWidth))
	for i := range line {
		level := l.Levels[(i+1)*len(l.Levels)/len(line)-1]
		line[i] = bars[int(math.Round((level-low)/cmp.Or(high-low, 1)*float64(len(bars)-1)))]
	}
	return string(line)
}

// findingGrid also returns a paragraph on what the grid lacks, if anything.
func findingGrid(h *trend.History, app string, quote func(string) string) (g grid, rest string) {
	g = grid{header: []string{"Runs", "Revisions", "Kind", "Statistic", "In", "Verdict", "Change", "With it"}, left: 6}
	for _, e := range h.Events {
		findings := mapped(e.Findings, func(i int) trend.Finding { return h.Findings[i] })
		findings = slices.DeleteFunc(findings, func(f trend.Finding) bool { return app != "" && f.App != app && !f.Whole() })
		if len(findings) == 0 {
			continue
		}
		f := findings[0]
		from, to, revisions, judgement := h.Runs[e.From], h.Runs[e.To], "", "better"
		if from.Revision != "" && to.Revision != "" {
			revisions = quote(shortHash(from.Revision) + ".." + shortHash(to.Revision))
		}
		switch {
		case f.Worse:
			judgement = "WORSE"
		case to.Miscompiled > 0:
			judgement = "MISCOMPILED"
		}
		g.rows = append(g.rows, []string{
			fmt.Sprintf("%d to %d", from.Run, to.Run), revisions, e.Kind, quote(f.Statistic), subjectName(f.Subject, quote),
			judgement, relative(compare.Change{Before: f.Before, After: f.After}), companions(findings[1:]),
		})
	}
	if n := len(g.rows); n == 0 {
		rest = "\nNo steps or drifts.\n"
	} else if n > findingsShown {
		g.rows, rest = g.rows[:findingsShown], fmt.Sprintf("\nAnd %d more, which the html and json formats have.\n", n-findingsShown)
	}
	return g, rest
}

// companions counts the other findings of an event.
func companions(findings []trend.Finding) string {
	gains := slices.IndexFunc(findings, func(f trend.Finding) bool { return !f.Worse })
	switch {
	case len(findings) == 0:
		return ""
	case gains < 0:
		return fmt.Sprintf("%d worse", len(findings))
	}
	return fmt.Sprintf("%d worse, %d other", gains, len(findings)-gains)
}

func subjectName(s trend.Subject, quote func(string) string) string {
	switch {
	case s.App != "":
		return "app " + quote(s.App)
	case s.Pass != "":
		return "pass " + quote(s.Pass)
	}
	return "all"
}
