package results

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderstat/shaderstat/db"
)

// A header is the line that names a CSV's columns.
type header struct {
	separator byte
	names     []string
	// The positions of the columns that are not statistics. The last two may be -1.
	database, pipeline, executable, wave, source int
	// midLine is set if a row was cut short, and the header follows on its line.
	midLine bool
}

var (
	pipelineHeading = regexp.MustCompile(`(?i)pipeline[ _-]?hash`)
	// describing matches the headings of the other columns that are not statistics.
	describing = regexp.MustCompile(`(?i)^(|pipeline[ _-]?type|.*duration.*|unnamed: \d+)$`)
	squeezed   = strings.NewReplacer(" ", "", "_", "", "-", "")
)

func findHeader(line []byte) (*header, bool) {
	if !pipelineHeading.Match(line) {
		return nil, false
	}
	for _, separator := range []byte(",;\t|") {
		if h, ok := parseHeader(line, separator); ok {
			return h, true
		}
	}
	if at := bytes.Index(line, []byte("Database,")); at > 0 {
		h, ok := parseHeader(line[at:], ',')
		h.midLine = true
		return h, ok
	}
	return nil, false
}

func parseHeader(line []byte, separator byte) (*header, bool) {
	h := &header{separator: separator}
	for _, field := range split(nil, line, separator) {
		h.names = append(h.names, strings.Join(strings.Fields(string(field)), " "))
	}
	find := func(name string) int {
		return slices.IndexFunc(h.names, func(s string) bool { return strings.EqualFold(squeezed.Replace(s), name) })
	}
	h.database, h.pipeline, h.executable, h.wave = find("database"), find("pipelinehash"), find("executablename"), find("subgroupsize")
	h.source = find(squeezed.Replace(db.SourceColumn))
	// A header in the middle of a row has its first column after the row's own.
	isRow := h.database > 0 && bytes.Contains(line, []byte(".foz"))
	return h, min(h.database, h.pipeline, h.executable) >= 0 && !isRow
}

func (h *header) isStatistic(i int) bool {
	return i != h.database && i != h.pipeline && i != h.executable && i != h.wave && i != h.source && !describing.MatchString(h.names[i])
}

// split appends the fields of a line. Fossilize quotes nothing, so a quotation
// mark is special only around a whole field. With package csv, a report would
// miss its aim for speed: see BenchmarkLibraries.
func split(fields [][]byte, line []byte, separator byte) [][]byte {
	for {
		end := 0
		for end < len(line) && line[end] != separator {
			end++
		}
		field := line[:end]
		if end > 0 && (field[0] < '0' || field[0] > 'z' || field[end-1] < '0' || field[end-1] > 'z') {
			field, end = unusualField(line, end, separator)
		}
		fields = append(fields, field)
		if end == len(line) {
			return fields
		}
		line = line[end+1:]
	}
}

// unusualField returns a field that may be padded or quoted, and where it ends.
func unusualField(line []byte, end int, separator byte) ([]byte, int) {
	field := bytes.TrimSpace(line[:end])
	if len(field) == 0 || field[0] != '"' {
		return field, end
	}
	start := bytes.IndexByte(line, '"') + 1
	for i := start; i < len(line); i++ {
		if line[i] != '"' {
			continue
		}
		rest := bytes.TrimLeft(line[i+1:], " ")
		if len(rest) == 0 || rest[0] == separator {
			return bytes.TrimSpace(bytes.ReplaceAll(line[start:i], []byte(`""`), []byte(`"`))), len(line) - len(rest)
		}
		i++ // the second of a pair
	}
	return field, end
}
