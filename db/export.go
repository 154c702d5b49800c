package db

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// This file has what an export adds to fossilize-replay's CSV, for both its
// writer and its reader.

// SourceColumn has the start of each [Result.Source] in the export of a driver's
// run, whose other hashes are the driver's.
const SourceColumn = "Shaderstat source"

// literal marks a cell as a name with Go's escapes. Names are paths, so it does
// not change their meaning to other readers.
const literal = "./"

// EscapeName returns a cell that a spreadsheet does not take for a formula, nor
// Mesa's script for a header, and from which [UnescapeName] recovers the name.
func EscapeName(name string) string {
	escaped := escape(name)
	plain := escaped == name && !strings.HasPrefix(name, literal) && strings.IndexAny(name, "=+-@ ") != 0 && name != "Database"
	if plain {
		return name
	}
	return literal + escaped
}

// EscapeApp is like [EscapeName], and also keeps an app from being taken for the
// path of an archive, which a reader would shorten.
func EscapeApp(app string) string {
	switch {
	case IsArchivePath(app):
		escaped := escape(app)
		dot := strings.LastIndexByte(escaped, '.')
		return literal + escaped[:dot] + `\x2e` + escaped[dot+1:]
	case strings.Contains(app, "/"):
		return literal + escape(app)
	}
	return EscapeName(app)
}

// IsArchivePath reports whether the column Database names a file.
func IsArchivePath(cell string) bool {
	extension := strings.ToLower(path.Ext(cell))
	return extension == ".foz" || extension == ".spv"
}

func escape(text string) string {
	quoted := strconv.Quote(text)
	escaped := strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
	rest, padded := strings.CutSuffix(escaped, " ")
	if padded {
		return rest + `\x20`
	}
	return escaped
}

// UnescapeName returns the name in a cell, and whether that was escaped.
func UnescapeName(cell string) (name string, escaped bool) {
	rest, escaped := strings.CutPrefix(cell, literal)
	if !escaped {
		return cell, false
	}
	name, err := strconv.Unquote(`"` + strings.ReplaceAll(rest, `"`, `\"`) + `"`)
	if err != nil {
		return cell, false
	}
	return name, true
}

// An annotation is a row about a shader that holds no statistics. It opens with
// the headings that Mesa's script looks for, which then passes over it as a
// repeated header. A row of empty statistics would count there as a shader that
// compiled, or crash it with a stage that it does not know.
var annotationStart = []string{"Database", "Pipeline hash", "Executable name"}

// The kinds of annotation, and how many cells follow the shader in each.
const (
	failureAnnotation = "failed"
	verdictAnnotation = "verdict"
)

var annotationCells = map[string]int{failureAnnotation: 2, verdictAnnotation: 11}

// Annotations returns a row for each failure and each verdict of a run, sorted.
func (r *Run) Annotations() (rows [][]string) {
	add := func(kind string, s Shader, cells ...string) {
		row := slices.Concat(annotationStart, []string{kind})
		for _, cell := range slices.Concat([]string{s.App, s.Name, s.Stage}, cells) {
			row = append(row, EscapeName(cell))
		}
		rows = append(rows, row)
	}
	for _, result := range r.Results {
		if result.Failure != nil {
			add(failureAnnotation, result.Shader, result.Failure.Kind, result.Failure.Detail)
		}
	}
	for _, v := range r.Verdicts {
		var rules []byte
		if len(v.Rules) > 0 {
			rules, _ = json.Marshal(v.Rules) // strings always can be
		}
		// A seed is in hexadecimal, since a spreadsheet rounds long decimals.
		add(verdictAnnotation, v.Shader, string(v.Status), v.Reason, strconv.Itoa(v.Blocks), strconv.Itoa(v.BlocksRun),
			v.Output, strconv.Itoa(v.Lane), v.Want, v.Got, fmt.Sprintf("%#x", v.Seed), v.Pass, string(rules))
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}

// IsAnnotation reports whether a row is one of [Run.Annotations].
func IsAnnotation(row []string) bool {
	n := len(annotationStart)
	return len(row) > n && slices.Equal(row[:n], annotationStart) && annotationCells[row[n]] > 0
}

// ParseAnnotation reads such a row. It holds either a failed result or a verdict.
func ParseAnnotation(row []string) (*Result, *Verdict, error) {
	kind := row[len(annotationStart)]
	cells := make([]string, 3+annotationCells[kind]) // a spreadsheet may drop empty ones
	copy(cells, row[len(annotationStart)+1:])
	for i := range cells {
		cells[i], _ = UnescapeName(cells[i])
	}
	shader := Shader{cells[0], cells[1], cells[2]}
	if shader.Name == "" || shader.Stage == "" || cells[3] == "" {
		return nil, nil, fmt.Errorf("the row %q is cut short", kind)
	}
	if kind == failureAnnotation {
		return &Result{Shader: shader, Failure: &Failure{Kind: cells[3], Detail: cells[4]}}, nil, nil
	}
	v, err := parseVerdict(shader, cells[3:])
	return nil, v, err
}

func parseVerdict(s Shader, cells []string) (*Verdict, error) {
	v := &Verdict{Shader: s, Status: Status(cells[0]), Reason: cells[1], Output: cells[4], Want: cells[6], Got: cells[7], Pass: cells[9]}
	if v.Status != Correct && v.Status != Miscompiled && v.Status != NotChecked {
		return nil, fmt.Errorf("%.40q is not a verdict", v.Status)
	}
	_, err := fmt.Sscan(strings.Join([]string{cells[2], cells[3], cells[5], cells[8]}, " "), &v.Blocks, &v.BlocksRun, &v.Lane, &v.Seed)
	if err == nil && cells[10] != "" {
		err = json.Unmarshal([]byte(cells[10]), &v.Rules)
	}
	if err != nil {
		return nil, fmt.Errorf("the verdict on %s is damaged: %w", s, err)
	}
	return v, nil
}
