package layout

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf16"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// jsonVersion rises when a field is removed or changes its meaning.
// docs/json.md describes every field, and some are those of types in package compare.
const jsonVersion = 1

type jsonReport struct {
	Version     int              `json:"version"`
	Before      jsonRun          `json:"before"`
	After       jsonRun          `json:"after"`
	Repeat      []string         `json:"repeat"`
	Notices     []string         `json:"notices"`
	Breaches    []string         `json:"breaches"`
	Counts      jsonCounts       `json:"counts"`
	Statistics  []jsonStatistic  `json:"statistics"`
	Apps        []jsonGroup      `json:"apps"`
	Stages      []jsonGroup      `json:"stages"`
	Firings     []jsonFiring     `json:"firings"`
	OwnRules    []jsonOwnRule    `json:"own_rules,omitempty"`
	Miscompiles []jsonMiscompile `json:"miscompiles"`
	NewFailures []jsonShader     `json:"new_failures"`
	Lost        []jsonShader     `json:"lost"`
	Gained      []jsonShader     `json:"gained"`
	Edited      []jsonShader     `json:"edited"`
	Affected    []jsonShader     `json:"affected"`

	Counterexamples []jsonCounterexample `json:"counterexamples"`
}

type jsonRun struct {
	ID       int64        `json:"id"`
	Name     string       `json:"name"`
	Config   string       `json:"config"`
	Compiler string       `json:"compiler"`
	Revision string       `json:"revision"`
	Subject  string       `json:"subject"`
	Driver   string       `json:"driver"`
	Corpus   []string     `json:"corpus"`
	Finished bool         `json:"finished"`
	Shaders  int          `json:"shaders"`
	Failed   int          `json:"failed"`
	Verdicts jsonVerdicts `json:"verdicts"`
}

type jsonVerdicts struct {
	Correct     int `json:"ok"`
	Miscompiled int `json:"miscompiled"`
	NotChecked  int `json:"not_checked"`
}

type jsonCounts struct {
	Shared   int `json:"shared"`
	Affected int `json:"affected"`
	CodeOnly int `json:"code_only"`
	Edited   int `json:"edited"`
	Lost     int `json:"lost"`
	Gained   int `json:"gained"`
}

type jsonStatistic struct {
	Name   string       `json:"name"`
	Better db.Direction `json:"better"`
	compare.Total
	PerShader      *jsonAverages  `json:"per_shader"`
	LeadingApp     *compare.Share `json:"leading_app"`
	LeadingShaders *compare.Share `json:"leading_shaders"`
}

type jsonAverages struct {
	Shaders    int               `json:"shaders"`
	Geomean    float64           `json:"geomean"`
	Median     float64           `json:"median"`
	Interval   *compare.Interval `json:"interval"`
	GeomeanAll float64           `json:"geomean_all"`
}

type jsonGroup struct {
	Name     string                   `json:"name"`
	Shared   int                      `json:"shared"`
	Affected int                      `json:"affected"`
	Totals   map[string]compare.Total `json:"totals"`
}

type jsonOwnRule struct {
	Name   string `json:"name"`
	Side   string `json:"side"`
	Fired  int    `json:"fired"`
	Helped int    `json:"helped"`
	Hurt   int    `json:"hurt"`
}

type jsonFiring struct {
	Name   string `json:"name"`
	Before int64  `json:"before"`
	After  int64  `json:"after"`
}

type jsonShader struct {
	App     string                    `json:"app"`
	Name    string                    `json:"name"`
	Stage   string                    `json:"stage"`
	Reason  string                    `json:"reason,omitempty"`
	Changes map[string]compare.Change `json:"changes,omitzero"`
}

type jsonMiscompile struct {
	jsonShader
	Side        string         `json:"side"`
	Effect      compare.Effect `json:"effect"`
	Output      string         `json:"output"`
	Pass        string         `json:"pass"`
	Instruction string         `json:"instruction,omitempty"`
	Repeat      string         `json:"repeat"`
}

// JSON writes the whole comparison for programs.
func JSON(w *bufio.Writer, r *Report) error {
	text, err := json.Marshal(newJSONReport(r))
	if err != nil {
		return err
	}
	return writeJSON(w, text)
}

func newJSONReport(r *Report) jsonReport {
	c := r.Comparison
	oneSided := func(p compare.Pair) jsonShader { return newJSONShader(p.Shader(), reason(p)) }
	group := func(g compare.Group) jsonGroup { return newJSONGroup(c, g) }
	doc := jsonReport{
		Version: jsonVersion, Before: newJSONRun(c.Sides()[0]), After: newJSONRun(c.Sides()[1]),
		Repeat: repeatCommands(r), Notices: mapped(Notices(c), Printable), Breaches: mapped(r.Breaches, Printable),
		Counts:     jsonCounts{c.All.Shaders, c.All.Affected, c.Silent, len(c.Edited), len(c.Lost), len(c.Gained)},
		Statistics: jsonStatistics(c), Apps: mapped(c.Apps, group), Stages: mapped(c.Stages(), group),
		Firings:     mapped(c.Firings, func(f compare.Firing) jsonFiring { return jsonFiring{f.Name, f.Before.Times, f.After.Times} }),
		OwnRules:    mapped(c.OwnRules(), func(r compare.OwnRule) jsonOwnRule { return jsonOwnRule(r) }),
		Miscompiles: []jsonMiscompile{}, Counterexamples: jsonCounterexamples(c),
		NewFailures: mapped(c.NewFailures, oneSided), Lost: mapped(c.Lost, oneSided), Gained: mapped(c.Gained, oneSided),
		Edited:   mapped(c.Edited, func(p compare.Pair) jsonShader { return newJSONShader(p.Shader(), "") }),
		Affected: mapped(c.Affected, func(p compare.Pair) jsonShader { return jsonAffected(c, p) }),
	}
	for i, side := range c.Sides() {
		for _, v := range c.Miscompiles(i) {
			doc.Miscompiles = append(doc.Miscompiles, jsonMiscompile{newJSONShader(v.Shader, v.Reason), side.Name, v.Effect, v.Output, v.Pass, v.Instruction, verifyCommand(side.Run, v.Verdict)})
		}
	}
	return doc
}

// writeJSON escapes the characters that package json leaves, and that a terminal acts on.
func writeJSON(w *bufio.Writer, text []byte) error {
	for _, r := range string(text) {
		if strconv.IsGraphic(r) {
			_, _ = w.WriteRune(r) // w keeps the error
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(w, `\u%04x`, unit)
		}
	}
	return w.WriteByte('\n')
}

func newJSONRun(side compare.Side) jsonRun {
	r, v := side.Run, &side.Verified
	verdicts := jsonVerdicts{v.Correct, len(v.Miscompiles), v.NotChecked}
	return jsonRun{r.ID, r.Name, r.Config, r.Compiler, r.Revision, r.Subject, r.Driver, append([]string{}, r.Corpus...), !r.Finished.IsZero(), r.Shaders, r.Failed, verdicts}
}

func newJSONShader(s db.Shader, reason string) jsonShader {
	return jsonShader{App: s.App, Name: s.Name, Stage: s.Stage, Reason: reason}
}

func newJSONGroup(c *compare.Comparison, g compare.Group) jsonGroup {
	totals := map[string]compare.Total{}
	for i := range g.Totals {
		if g.Totals[i].Moved() {
			totals[c.Statistics[i].Name] = g.Totals[i]
		}
	}
	return jsonGroup{g.Name, g.Shaders, g.Affected, totals}
}

func jsonStatistics(c *compare.Comparison) []jsonStatistic {
	list := make([]jsonStatistic, len(c.Statistics))
	for i, s := range c.Summaries() {
		list[i] = jsonStatistic{
			Name: c.Statistics[i].Name, Better: c.Statistics[i].Better, Total: c.All.Totals[i],
			LeadingApp: s.App, LeadingShaders: s.Shaders,
		}
		if s.Sample > 0 {
			list[i].PerShader = &jsonAverages{s.Sample, s.Geomean, s.Median, s.Interval, s.Overall}
		}
	}
	return list
}

func jsonAffected(c *compare.Comparison, p compare.Pair) jsonShader {
	shader := newJSONShader(p.Shader(), "")
	shader.Changes = map[string]compare.Change{}
	for i := range c.Statistics {
		if before, after, ok := c.Statistics[i].Values(p); ok && before != after {
			shader.Changes[c.Statistics[i].Name] = compare.Change{Before: before, After: after}
		}
	}
	return shader
}
