package results

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shaderstat/shaderstat/db"
)

// A log is the output of shader-db's run, or of several, one after the other.
type log struct {
	*file
	index map[db.Shader]int // of run.Results

	// A run's messages wait here until it is known that it has ended.
	messages []message
	threads  map[string]bool // those of the run that have finished
	// ended is how many messages there were when the last thread did.
	ended   int
	seconds float64
}

var (
	threadLine = regexp.MustCompile(`Thread (\S+) took (\S+) seconds`)
	number     = regexp.MustCompile(`\b\d\w*`)
)

func (l *log) line(line []byte) error {
	m, ok := parseMessage(string(line))
	if l.unended && ok && l.isCut(&m) || l.unended && !ok && bytes.Contains(line, []byte(".shader_test")) {
		l.note(noteCut)
		return nil
	}
	if ok {
		m.line = l.number
		if l.unended {
			l.note(noteUnended)
		}
		if len(m.unread) > 0 {
			// Without its numbers, it is said once for all the lines that are alike.
			l.note(fmt.Sprintf("%.60q is left out, since it is not one number with a name of its own", number.ReplaceAllString(strings.Join(slices.Compact(m.unread), ", "), "N")))
		}
		l.messages = append(l.messages, m)
		return nil
	}
	thread := threadLine.FindSubmatch(line)
	if thread == nil {
		l.note("left out, since it has no statistics")
		return nil
	}
	seconds, err := strconv.ParseFloat(strings.Replace(string(thread[2]), ",", ".", 1), 64)
	if err != nil {
		return fmt.Errorf("the time %.40q is not a number", thread[2])
	}
	if l.threads[string(thread[1])] { // so this is another run
		l.endRun(l.ended)
	}
	l.threads[string(thread[1])], l.ended = true, len(l.messages)
	l.seconds += seconds
	return nil
}

// isCut reports whether m has less than the last message of its stage had.
func (l *log) isCut(m *message) bool {
	for _, earlier := range slices.Backward(l.messages) {
		if earlier.stage == m.stage || m.stage == "shader" {
			sameName := func(a, b db.Reading) bool { return a.Name == b.Name }
			return earlier.stage != m.stage || !slices.EqualFunc(earlier.readings, m.readings, sameName) || len(m.unread) > len(earlier.unread) ||
				earlier.schedule != "" && m.schedule == ""
		}
	}
	return false
}

// endRun makes results of the first n messages. Within a run, lines with the
// same path and stage are numbered; a later run replaces an earlier one's.
func (l *log) endRun(n int) {
	if l.index == nil {
		l.index = map[db.Shader]int{}
	}
	nameNumberedStages(l.messages[:n])
	repeats := map[db.Shader]int{}
	for _, m := range l.messages[:n] {
		dir, name := path.Split(m.path)
		s := db.Shader{App: strings.TrimSuffix(dir, "/"), Name: name, Stage: m.stage}
		repeats[s]++
		if repeats[s] > 1 {
			s.Name += fmt.Sprint(":", repeats[s])
			if m.stage != "shader" {
				l.noteAt(m.line, "the path and the stage were listed before; such lines are paired by their order")
			}
		}
		r := db.Result{Shader: s, Wave: m.wave, Values: l.values(m.readings), Schedule: m.schedule}
		if i, ok := l.index[s]; ok {
			l.run.Results[i], l.run.CPUTime = r, 0
			l.noteAt(m.line, noteReplaced)
		} else {
			l.index[s], l.run.Results = len(l.run.Results), append(l.run.Results, r)
		}
	}
	l.run.CPUTime += time.Duration(l.seconds * float64(time.Second)).Round(time.Microsecond)
	l.messages, l.seconds = slices.Delete(l.messages, 0, n), 0
	clear(l.threads)
}

func (l *log) values(readings []db.Reading) []db.Value {
	columns := make([]int, len(readings))
	for i, r := range readings {
		var ok bool
		columns[i], ok = l.columns[r.Name]
		if !ok {
			columns[i] = l.column(describe(r))
			l.columns[r.Name] = columns[i]
		}
	}
	values := l.newValues()
	for i, r := range readings {
		values[columns[i]] = r.Value
	}
	return values
}

// describe keeps a name in lower case as it is, since reports repeat it.
func describe(r db.Reading) db.Statistic {
	s, _ := db.Describe(r.Name)
	s.Kind = r.Kind
	if r.Name == strings.ToLower(r.Name) {
		s.Name, s.Heading = r.Name, r.Name
	}
	return s
}

func (l *log) finish() {
	l.run.Origin = db.FromLog
	l.endRun(len(l.messages))
}
