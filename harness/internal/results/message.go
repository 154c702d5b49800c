package results

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/db"
)

// A message is a line of a log that has statistics.
type message struct {
	path, stage string
	readings    []db.Reading
	schedule    string
	line        int
}

// linePrefix matches the time stamps that CI systems and ts put before a line.
var linePrefix = regexp.MustCompile(`^(\[[^\]]*\d[^\]]*\]|(\d{4}-\d\d-\d\d[T ]|\w{3} [ \d]\d )?\d\d:\d\d:\d\d\S*)\s+`)

// typography undoes what a web page or a mail program does to a pasted line.
var typography = strings.NewReplacer("\u00a0", " ", "–", "-", "—", "-")

// parseMessage reads PATH - MESSAGE in any driver's form.
func parseMessage(line string) (m message, ok bool) {
	if strings.ContainsAny(line, "\u00a0–—") {
		line = typography.Replace(line)
	}
	at := -1
	for _, marker := range []string{" - Shader Stats: ", " - type: ", " shader: "} {
		if at = strings.Index(line, marker); at >= 0 {
			at = strings.LastIndex(line[:at+len(" - ")], " - ")
			break
		}
	}
	if at <= 0 {
		return m, false
	}
	m.path = line[:at]
	if strings.ContainsAny(m.path, " \t") {
		m.path = strings.TrimSpace(linePrefix.ReplaceAllString(m.path, ""))
	}
	text := line[at+len(" - "):]
	if rest, ok := strings.CutPrefix(text, "Shader Stats: "); ok {
		m.parseRadeonSI(rest)
	} else if rest, ok := strings.CutPrefix(text, "type: "); ok {
		m.parseNouveau(rest)
	} else {
		m.stage, rest, _ = strings.Cut(text, " shader: ")
		m.parseGeneric(rest)
	}
	return m, len(m.readings) > 0
}

// logNames gives our names for those that logs have.
var logNames = map[string]string{
	"inst": "Instrs", "instructions": "Instrs", "loops": "Loops", "cycles": "Latency", "spills": "Spills", "fills": "Fills",
	"Max Waves": "MaxWaves",
}

func (m *message) add(name, text string) {
	if kind, value, ok := db.ParseValue(text); ok && name != "" {
		if ours, ok := logNames[name]; ok {
			name = ours
		}
		m.readings = append(m.readings, db.Reading{Name: name, Kind: kind, Value: value})
	}
}

// parseGeneric reads a list of "VALUE NAME", in which Intel has "1:2 spills:fills"
// and some prose.
func (m *message) parseGeneric(text string) {
	for item := range strings.SplitSeq(strings.TrimSuffix(text, "."), ", ") {
		item = strings.TrimSpace(item)
		if mode, ok := strings.CutPrefix(item, "scheduled with mode "); ok {
			m.schedule = mode
		}
		value, name, _ := strings.Cut(item, " ")
		values, names := strings.Split(value, ":"), strings.Split(strings.TrimSpace(name), ":")
		for i := 0; i < len(values) && len(values) == len(names); i++ {
			m.add(names[i], values[i])
		}
	}
}

var nouveauStages = []string{"VS", "FS", "GS", "TCS", "TES", "CS"}

func (m *message) parseNouveau(text string) {
	m.stage, text, _ = strings.Cut(text, ", ")
	if n, err := strconv.Atoi(m.stage); err == nil && 0 <= n && n < len(nouveauStages) {
		m.stage = nouveauStages[n]
	}
	for item := range strings.SplitSeq(text, ", ") {
		name, value, _ := strings.Cut(item, ": ")
		m.add(name, value)
	}
}

var (
	radeonItem  = regexp.MustCompile(`([A-Za-z][A-Za-z ]*): (\S+)`)
	radeonStage = regexp.MustCompile(`\((\w+)(?:, W\d+)?\)$`)
)

// parseRadeonSI leaves the wave size out of the stage, so that a change of it
// is compared. Older drivers do not say the stage.
func (m *message) parseRadeonSI(text string) {
	m.stage = "shader"
	if stage := radeonStage.FindStringSubmatch(text); stage != nil {
		m.stage = stage[1]
	}
	for _, item := range radeonItem.FindAllStringSubmatch(text, -1) {
		m.add(item[1], item[2])
	}
}
