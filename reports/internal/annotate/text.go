package annotate

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/shaderstat/shaderstat/internal/lines"
)

var (
	directive = regexp.MustCompile(`^#\s*line\s+(\d{1,9})\b(?:\s*"([^"]*)")?`)
	// oldVersion matches the versions of GLSL in which #line numbers its own line.
	oldVersion = regexp.MustCompile(`^#\s*version\s+1[1-5]0\b`)
)

const tabStop = 4

// An index has the lines of a module's texts, by the names and numbers that the
// compiler of the source gave them.
type index struct {
	files map[string]*File
	lines map[lineKey]*Line
	// claims has the weight of the text that each line has; see [weigh].
	claims map[*Line]int
}

type lineKey struct {
	file   *File
	number int
}

func number(files []lines.File) *index {
	x := &index{files: map[string]*File{}, lines: map[lineKey]*Line{}, claims: map[*Line]int{}}
	hasOwnText := map[string]bool{}
	for _, f := range files {
		hasOwnText[clean(f.Name)] = hasOwnText[clean(f.Name)] || f.Text != ""
	}
	for _, f := range files {
		x.add(f, hasOwnText)
	}
	return x
}

func clean(name string) string {
	if name == "" {
		return "(unnamed)"
	}
	return path.Clean(strings.ReplaceAll(strings.ReplaceAll(name, `\\`, `\`), `\`, "/"))
}

// add gives each line of a text to the file and the number that its directives say,
// unless that file has a text of its own.
func (x *index) add(f lines.File, hasOwnText map[string]bool) {
	text := strings.TrimPrefix(lines.WithoutPreamble(f.Text), "\ufeff")
	own := clean(f.Name)
	name, next, skew, depth := own, 1, 0, 0
	var comments commentFilter
	for line := range strings.Lines(text) {
		bare := comments.strip(line)
		opened := depth + strings.Count(bare, "{")
		depth = opened - strings.Count(bare, "}")
		if name == own || !hasOwnText[name] {
			x.claim(x.line(name, next), line, bare, weigh(bare, opened > 0))
		}
		next++
		if oldVersion.MatchString(bare) {
			skew = 1
		}
		m := directive.FindStringSubmatch(bare)
		if m == nil {
			continue
		}
		next, _ = strconv.Atoi(m[1]) // it has at most nine digits
		next += skew
		if m[2] != "" {
			name = clean(m[2])
		}
	}
}

// A commentFilter is given the lines of a text in turn.
type commentFilter struct{ inBlock bool }

// strip returns a line without its comments, and without space at its ends.
func (c *commentFilter) strip(line string) string {
	var bare []byte
	quoted := false
	for i := 0; i < len(line); i++ {
		switch rest := line[i:]; {
		case c.inBlock && strings.HasPrefix(rest, "*/"), !c.inBlock && !quoted && strings.HasPrefix(rest, "/*"):
			c.inBlock = !c.inBlock
			i++
		case c.inBlock:
		case !quoted && strings.HasPrefix(rest, "//"):
			i = len(line)
		default:
			quoted = quoted != (line[i] == '"')
			bare = append(bare, line[i])
		}
	}
	return strings.TrimSpace(string(bare))
}

// Where two lines have one number, that which is likelier to have code takes it.
const (
	blank = 1 + iota
	declaration
	statement
)

// weigh judges a line that has no comments.
func weigh(line string, inBraces bool) int {
	switch {
	case line == "" || line[0] == '#':
		return blank
	case inBraces:
		return statement
	}
	return declaration
}

func (x *index) claim(l *Line, text, bare string, weight int) {
	text = expandTabs(strings.TrimRight(text, " \t\r\n"))
	l.File.HasText = true
	switch earlier := x.claims[l]; {
	case weight == statement && earlier == statement && text != l.Text:
		l.Text, l.bare, l.Ambiguous = "", "", true
	case weight >= earlier:
		l.Text, l.bare, x.claims[l] = text, bare, weight
	}
}

func expandTabs(text string) string {
	var b strings.Builder
	column := 0
	for i, piece := range strings.Split(text, "\t") {
		if i > 0 {
			gap := tabStop - column%tabStop
			b.WriteString(strings.Repeat(" ", gap))
			column += gap
		}
		b.WriteString(piece)
		column += utf8.RuneCountInString(piece)
	}
	return b.String()
}

// line returns a line, which it adds if need be.
func (x *index) line(name string, number int) *Line {
	name = clean(name)
	if x.files[name] == nil {
		x.files[name] = &File{Name: name}
	}
	key := lineKey{x.files[name], number}
	if x.lines[key] == nil {
		x.lines[key] = &Line{File: key.file, Number: number}
		key.file.Lines = append(key.file.Lines, x.lines[key])
	}
	return x.lines[key]
}

// sorted puts the lines of each file in order, and returns the files by name.
func (x *index) sorted() []*File {
	files := slices.SortedFunc(maps.Values(x.files), func(a, b *File) int { return cmp.Compare(a.Name, b.Name) })
	for _, f := range files {
		slices.SortFunc(f.Lines, func(a, b *Line) int { return cmp.Compare(a.Number, b.Number) })
	}
	return files
}

var (
	// assignment matches a line that is one assignment or declaration, or the start of one.
	assignment = regexp.MustCompile(`^(?:\w+\s+)*(\w+(?:\.\w+|\[[^\]]*\])*)\s*[-+*/%&|^]?=[^=;][^;]*;?$`)
	subscript  = regexp.MustCompile(`\[[^\]]*\]`)
)

// Assigned returns what a line assigns to, as in "taps[].rgb", if that is all that it does.
func (l *Line) Assigned() string {
	m := assignment.FindStringSubmatch(l.bare)
	if m == nil {
		return ""
	}
	return subscript.ReplaceAllString(m[1], "[]")
}
