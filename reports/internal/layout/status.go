package layout

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/reports/internal/compare"
	"github.com/shaderstat/shaderstat/reports/internal/trend"
)

const (
	statusItems = 10 // of a list
	causeLines  = 30 // of a build's output
)

// A Status says whether anything is wrong with a series now, and where.
type Status struct {
	Verdict string
	Failed  bool
	When    string
	// Cause is why the latest night made no run, if it made none. The rest is then of
	// the last one that did.
	Cause       []string
	Breaches    []string
	Comparisons []StatusComparison
}

// A StatusComparison is the latest run against the previous one, or the baseline.
type StatusComparison struct {
	Title    string
	Stem     string // of the names of its pages
	Headline string
	Lists    []StatusList
}

// A StatusList is some shaders or apps that deserve a look.
type StatusList struct {
	Title string
	Items []StatusItem
}

// A StatusItem has the fragment that shows it in its comparison's page.
type StatusItem struct {
	Name, Detail, Fragment string
}

// PageStem is the name of a night's page, less the extension.
func PageStem(run int64, role string) string {
	if role == "baseline" {
		return fmt.Sprintf("run-%d-baseline", run)
	}
	return fmt.Sprintf("run-%d", run)
}

// NewStatus takes the reports on the latest run and the reasons why it fails. There
// are none of either if it was not judged.
func NewStatus(h *trend.History, latest []*Report, breaches []string) *Status {
	return newStatus(h, latest, breaches, Printable)
}

func newStatus(h *trend.History, latest []*Report, breaches []string, quote func(string) string) *Status {
	s := &Status{Breaches: breaches}
	if len(h.Runs) > 0 {
		s.describeRun(h.Runs[len(h.Runs)-1], len(latest) > 0, quote)
	}
	if outage := h.Outage(); len(outage) > 0 {
		last := outage[len(outage)-1]
		when := "On " + moment(last.Started)
		if len(outage) > 1 {
			when += fmt.Sprintf(", as on each of %d nights since %s", len(outage), moment(outage[0].Started))
		}
		when += ", there was no run."
		if s.When != "" {
			when += " The rest is of the last night that had one. " + s.When
		}
		s.Verdict, s.Failed, s.When = "The latest night did not build or run", true, when
		s.Cause = excerpt(mapped(strings.Split(strings.ReplaceAll(last.Cause, "\t", "    "), "\n"), Printable), causeLines)
	}
	for _, r := range latest {
		judgement, grounds := headline(r, quote)
		title := fmt.Sprintf("Against the %s, %s", r.Role, runName(r.Before.ID, r.Before.Started, r.Before.Revision, quote))
		s.Comparisons = append(s.Comparisons, StatusComparison{title, PageStem(r.After.ID, r.Role), judgement + grounds, statusLists(r, quote)})
	}
	return s
}

func (s *Status) describeRun(p trend.Point, judged bool, quote func(string) string) {
	s.When = "Run " + runName(p.Run, p.Started, p.Revision, quote)
	if p.Subject != "" {
		s.When += ": " + quote(p.Subject)
	}
	s.When += "."
	switch {
	case len(s.Breaches) > 0:
		s.Verdict, s.Failed = "The latest night failed", true
	case judged:
		s.Verdict = "The latest night passed"
	default:
		s.Verdict = fmt.Sprintf("The latest run has %s affected, %d lost and %d miscompiled", Count(p.Affected, "shader"), p.Lost, p.Miscompiled)
		s.Failed = p.Lost+p.Miscompiled > 0
	}
}

func statusLists(r *Report, quote func(string) string) (lists []StatusList) {
	add := func(title string, items []StatusItem) {
		if len(items) > statusItems {
			title += fmt.Sprintf(" (%d of %d)", statusItems, len(items))
		}
		if len(items) > 0 {
			lists = append(lists, StatusList{title, first(items, statusItems)})
		}
	}
	add("Miscompiled", mapped(r.Miscompiles(1), func(m compare.Miscompile) StatusItem {
		return StatusItem{quote(m.Shader.String()), quote(cmp.Or(m.Pass, m.Reason, m.Output)), "#section=" + sectionID(miscompilesTitle)}
	}))
	add("Lost", mapped(r.Lost, func(p compare.Pair) StatusItem {
		section := failuresTitle
		if p.After == nil {
			section = absentTitle
		}
		return StatusItem{quote(p.Shader().String()), quote(clip(reason(p), 160)), "#section=" + sectionID(section)}
	}))
	add("Apps that moved", mapped(r.MovedApps(), func(app compare.Group) StatusItem {
		changes := mapped(r.NotableIn(&app), func(i int) string { return known(r.Statistics[i].Name, quote) + " " + movement(&app.Totals[i]) })
		detail := slices.Insert(first(changes, 3), 0, fmt.Sprintf("%d of %d affected", app.Affected, app.Shaders))
		return StatusItem{quote(app.Name), strings.Join(detail, ", "), listLink("app", Printable(app.Name))}
	}))
	return lists
}

func (s *Status) markdown(w io.Writer) {
	fmt.Fprintf(w, "\n**%s.** %s\n", s.Verdict, s.When)
	for _, lines := range [][]string{s.Cause, s.Breaches} {
		if len(lines) > 0 {
			fenced(w, "text", lines)
		}
	}
	for _, c := range s.Comparisons {
		fmt.Fprintf(w, "\n[%s](%s.md): %s\n", c.Title, c.Stem, c.Headline)
		for _, list := range c.Lists {
			fmt.Fprintf(w, "\n%s:\n\n", list.Title)
			for _, item := range list.Items {
				fmt.Fprintf(w, "- %s: %s\n", item.Name, item.Detail)
			}
		}
	}
}
