package results

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderstat/shaderstat/db"
)

// A message is a line of a log that has statistics.
type message struct {
	path, stage string
	readings    []db.Reading
	schedule    string
	wave        int
	line        int
	// unread is the parts of it that may be statistics, but are not among the readings.
	unread []string
	// numbered is set if the stage is a number of nouveau's.
	numbered bool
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
		at = strings.Index(line, marker)
		if at >= 0 {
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
	"Max Waves": "MaxWaves", "driverhash": "Driver pipeline hash", "source hash": "Source hash",
}

// add adds a reading, or else notes the item that it is from as unread.
func (m *message) add(item, name, text string) {
	// What Mesa generates from shader_stats.xml has names in lower case, and
	// hashes in hexadecimal with no prefix.
	if strings.HasSuffix(name, "hash") && name == strings.ToLower(name) {
		text = "0x" + strings.TrimPrefix(text, "0x")
	}
	name = cmp.Or(logNames[name], name)
	kind, value, ok := db.ParseValue(text)
	if !ok && strings.Contains(text, ",") { // printf follows the locale
		kind, value, ok = parseCell([]byte(text), ';')
	}
	repeated := slices.ContainsFunc(m.readings, func(r db.Reading) bool { return r.Name == name })
	if !ok || value == db.Missing || repeated || !isName(name) {
		m.unread = append(m.unread, item)
		return
	}
	m.readings = append(m.readings, db.Reading{Name: name, Kind: kind, Value: value})
}

// isName is false where a number has been taken into a name, with its statistic.
func isName(name string) bool {
	for word := range strings.FieldsSeq(name) {
		if _, isNumber := natural([]byte(word)); isNumber {
			return false
		}
	}
	return name != ""
}

// items splits a list at its commas, other than those in a number.
func items(text string) (all []string) {
	start := 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && text[i] != ',' {
			continue
		}
		item := strings.TrimSpace(text[start:i])
		if i+1 < len(text) && text[i+1] != ' ' && item != "" && strings.Trim(item, "0123456789,") == "" {
			continue
		}
		if item != "" {
			all = append(all, item)
		}
		start = i + 1
	}
	return all
}

// parseGeneric reads a list of "VALUE NAME", which may have "1:2 spills:fills" and
// Intel's prose in it.
func (m *message) parseGeneric(text string) {
	for _, item := range items(strings.TrimSuffix(text, ".")) {
		if m.parseProse(item) {
			continue
		}
		value, name, _ := strings.Cut(item, " ")
		values, names := strings.Split(value, ":"), strings.Split(strings.TrimSpace(name), ":")
		if len(values) != len(names) {
			m.unread = append(m.unread, item)
			continue
		}
		for i := range values {
			m.add(item, names[i], values[i])
		}
	}
}

// parseProse reads an item if it is one of Intel's sentences.
func (m *message) parseProse(item string) bool {
	if item[0] <= '9' {
		return false
	}
	switch words := strings.Fields(item); {
	case len(words) > 3 && strings.HasPrefix(item, "scheduled with mode "):
		m.schedule = strings.Join(words[3:], " ")
	case len(words) == 3 && words[0] == "Promoted" && words[2] == "constants":
		m.add(item, "promoted constants", words[1])
	case len(words) == 5 && words[0] == "compacted" && words[4] == "bytes":
		m.add(item, "uncompacted bytes", words[1])
		m.add(item, "compacted bytes", words[3])
	default:
		return false
	}
	return true
}

func (m *message) parseNouveau(text string) {
	m.stage, text, _ = strings.Cut(text, ",")
	m.numbered = true
	for _, item := range items(text) {
		name, value, _ := strings.Cut(item, ":")
		m.add(item, name, strings.TrimSpace(value))
	}
}

// nameNumberedStages replaces nouveau's numbers, which are Gallium's. Those
// changed when Gallium took to NIR's order of stages, and a log does not say
// which it has. But fragment shaders outnumber those of a tessellation stage.
func nameNumberedStages(messages []message) {
	count := map[string]int{}
	for i := range messages {
		count[messages[i].stage]++
	}
	names := map[string]string{"0": "VS", "1": "FS", "2": "GS", "3": "TCS", "4": "TES", "5": "CS"}
	if count["4"] > count["1"] {
		names = map[string]string{"0": "VS", "1": "TCS", "2": "TES", "3": "GS", "4": "FS", "5": "CS"}
	}
	for i := range messages {
		if m := &messages[i]; m.numbered {
			m.stage = cmp.Or(names[m.stage], m.stage)
		}
	}
}

var (
	radeonItem  = regexp.MustCompile(`^([A-Za-z][^:,]*): +(\S*[^\s,]),?\s*`)
	radeonStage = regexp.MustCompile(`\((\w+)(?:, ?W(\d+))?\)$`)
)

// parseRadeonSI reads a list of "NAME: VALUE", of which some versions have commas
// after a few. It leaves the wave size out of the stage, so that a change of it is
// compared. Older drivers do not say the stage.
func (m *message) parseRadeonSI(text string) {
	m.stage = "shader"
	if stage := radeonStage.FindStringSubmatch(text); stage != nil {
		m.stage = stage[1]
		m.wave, _ = strconv.Atoi(stage[2]) // 0 if there is none
		text = strings.TrimSuffix(text, stage[0])
	}
	for text = strings.TrimSpace(text); text != ""; {
		item := radeonItem.FindStringSubmatch(text)
		if item == nil {
			m.unread = append(m.unread, text)
			return
		}
		m.add(item[1]+": "+item[2], item[1], item[2])
		text = text[len(item[0]):]
	}
}
