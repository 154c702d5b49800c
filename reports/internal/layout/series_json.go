package layout

import (
	"bufio"
	"encoding/json"
	"strings"
)

type jsonSeries struct {
	Version int        `json:"version"`
	Commits []jsonStep `json:"commits"`
	Total   jsonStep   `json:"total"`
}

type jsonStep struct {
	Commit   string     `json:"commit"`
	Subject  string     `json:"subject"`
	Status   string     `json:"status"`
	Failure  string     `json:"failure"`
	Includes []string   `json:"includes"`
	Block    string     `json:"block"`
	Groups   [][]string `json:"groups"`
	Chips    []jsonChip `json:"chips"`
}

type jsonChip struct {
	Chip   string     `json:"chip"`
	Report jsonReport `json:"report"`
}

// SeriesJSON writes every comparison of a series for programs.
func SeriesJSON(w *bufio.Writer, s *Series) error {
	text, err := json.Marshal(jsonSeries{jsonVersion, mapped(s.Commits, newJSONStep), newJSONStep(s.Total)})
	if err != nil {
		return err
	}
	return writeJSON(w, text)
}

func newJSONStep(s *Step) jsonStep {
	status := "changed"
	switch {
	case s.Failure != "":
		status = "skipped"
	case s.Unchanged():
		status = "unchanged"
	}
	name := func(i int) string { return s.Chips[i].Name }
	return jsonStep{
		Commit: s.Commit, Subject: s.Subject, Status: status, Failure: s.Failure,
		Includes: append([]string{}, s.Includes...), Block: strings.Join(s.Blocks(), "\n"),
		Groups: mapped(s.Groups, func(group []int) []string { return mapped(group, name) }),
		Chips:  mapped(s.Chips, func(c Chip) jsonChip { return jsonChip{c.Name, newJSONReport(c.Report)} }),
	}
}
