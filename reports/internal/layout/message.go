package layout

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file has the blocks of a step, and their place in a commit message.

// Blocks returns the lines for the step's commit message: a block for each group of chips.
func (s *Step) Blocks() []string {
	lines := s.caveat()
	for _, group := range s.Groups {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block(mapped(group, func(i int) Chip { return s.Chips[i] }))...)
	}
	return lines
}

// caveat names no hash, since a rebase would outdate it.
func (s *Step) caveat() []string {
	switch len(s.Includes) {
	case 0:
		return nil
	case 1:
		return []string{"Measured together with the previous commit."}
	}
	return []string{fmt.Sprintf("Measured together with the previous %d commits.", len(s.Includes))}
}

// block shows the last of some chips.
func block(chips []Chip) []string {
	shown, names := chips[len(chips)-1], inWords(mapped(chips, Chip.title))
	if shown.Unchanged() && names == "" {
		return []string{"No fossil-db changes."}
	}
	if shown.Unchanged() {
		return []string{"No fossil-db changes (" + names + ")."}
	}
	lines := commitLines(shown.Comparison)
	switch {
	case len(chips) > 1:
		lines = slices.Replace(lines, 0, 1, "fossil-db:", fmt.Sprintf("%s had similar results (%s shown)", names, shown.title()))
	case shown.Name != "":
		lines[0] = "fossil-db (" + names + "):"
	}
	if len(shown.Lost)+len(shown.Gained) > 0 {
		lines = append(lines, fmt.Sprintf("Shaders lost: %d, gained: %d", len(shown.Lost), len(shown.Gained)))
	}
	return lines
}

func inWords(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// The lines of a fossil-db block, as we write them and as Mesa's developers do.
var (
	totalsLine    = regexp.MustCompile(`^Totals( from \d+ \(.*\) affected shaders)?:$`)
	statisticLine = regexp.MustCompile(`^[^:]+: -?[\d.]+ -> -?[\d.]+ \([^ ]+%\)|^Shaders lost: \d+, gained: \d+$`)
	// headingLine is part of a block only if it leads to one.
	headingLine = regexp.MustCompile(`^(?i:fossils?[- ]?db|foz-?db)\b[^.]*:$|^[A-Za-z]+\d\w*( \(.*\))?:?$|had similar results\.? \(.* shown\)$`)
	// remarkLine is a paragraph by itself.
	remarkLine = regexp.MustCompile(`^No fossil-db changes( \(.*\))?\.?$|^Measured together with the previous (commit|\d+ commits)\.$`)

	trailerLine = regexp.MustCompile(`^[A-Za-z][\w-]*: \S|^\(cherry picked from commit `)
)

// WithBlocks returns a commit message with some lines in place of the fossil-db blocks
// that it has. If it has none, they go last, but before trailers such as Signed-off-by.
func WithBlocks(message string, blocks []string) string {
	lines := strings.Split(strings.TrimRight(message, "\n"), "\n")
	old := inBlocks(lines)
	at := slices.Index(old, true)
	if at < 0 {
		at = trailersStart(lines)
	}
	var rest []string
	for i := at; i < len(lines); i++ {
		widensGap := lines[i] == "" && i > 0 && old[i-1] && (len(rest) == 0 || rest[len(rest)-1] == "")
		if !old[i] && !widensGap {
			rest = append(rest, lines[i])
		}
	}
	var parts []string
	for _, part := range [][]string{lines[:at], blocks, rest} {
		parts = append(parts, strings.Trim(strings.Join(part, "\n"), "\n"))
	}
	return strings.TrimRight(strings.Join(parts, "\n\n"), "\n") + "\n"
}

// inBlocks says of each line whether it is part of a block. The subject never is.
func inBlocks(lines []string) []bool {
	lines = mapped(lines, strings.TrimSpace)
	in := make([]bool, len(lines))
	isBlank := func(i int) bool { return i >= len(lines) || lines[i] == "" }
	for i := 1; i < len(lines); i++ {
		switch {
		case totalsLine.MatchString(lines[i]):
			// A bare "Totals:" could head anything.
			in[i] = lines[i] != "Totals:" || leadsToTotals(lines[i+1:])
		case statisticLine.MatchString(lines[i]):
			in[i] = in[i-1]
		case remarkLine.MatchString(lines[i]):
			in[i] = isBlank(i-1) && isBlank(i+1)
		}
	}
	leadsToBlock := false
	for i := len(lines) - 1; i > 0; i-- {
		if isBlank(i) {
			continue
		}
		in[i] = in[i] || leadsToBlock && headingLine.MatchString(lines[i])
		leadsToBlock = in[i] && !remarkLine.MatchString(lines[i])
	}
	return in
}

func leadsToTotals(lines []string) bool {
	i := slices.IndexFunc(lines, func(line string) bool { return line != "" })
	return i >= 0 && (statisticLine.MatchString(lines[i]) || totalsLine.MatchString(lines[i]))
}

// trailersStart returns the index of the last paragraph if it has trailers, and
// otherwise that of the end.
func trailersStart(lines []string) int {
	start := len(lines)
	for start > 0 && lines[start-1] != "" {
		start--
	}
	if start == 0 || start == len(lines) {
		return len(lines)
	}
	// As for git, a well-known trailer vouches for the notes around it.
	paragraph := lines[start:]
	isProse := func(line string) bool { return !trailerLine.MatchString(line) && strings.TrimLeft(line, " \t") == line }
	isSignOff := func(line string) bool { return strings.HasPrefix(line, "Signed-off-by: ") }
	if slices.ContainsFunc(paragraph, isSignOff) || trailerLine.MatchString(paragraph[0]) && !slices.ContainsFunc(paragraph, isProse) {
		return start
	}
	return len(lines)
}
