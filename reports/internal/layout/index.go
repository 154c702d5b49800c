package layout

import (
	"fmt"
	"io"
	"net/url"
	"unicode"
	"unicode/utf8"
)

// A SeriesEntry is the line that an index has for a series.
type SeriesEntry struct {
	Series  string `json:"series"`
	Verdict string `json:"verdict"`
	Failed  bool   `json:"failed"`
	When    string `json:"when"`
	// Folder has the series' pages, if they are not beside the index.
	Folder string `json:"-"`
}

// Link is the address of the series' pages from the index, less the extension.
func (e SeriesEntry) Link() string {
	if e.Folder == "" {
		return e.Stem()
	}
	return "./" + url.PathEscape(e.Folder) + "/" + e.Stem()
}

// Stem is the name of the series' pages, less the extension. It is safe in a path
// and in a link, whatever the series is called.
func (e SeriesEntry) Stem() string {
	stem := "series-"
	for _, b := range []byte(e.Series) {
		if b == '-' || b < utf8.RuneSelf && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))) {
			stem += string(rune(b))
		} else {
			stem += fmt.Sprintf("_%02x", b)
		}
	}
	return stem
}

// IndexMarkdown writes a table of several series.
func IndexMarkdown(w io.Writer, entries []SeriesEntry) {
	g := grid{header: []string{"Series", "Verdict", "When"}, left: 3}
	for _, e := range entries {
		g.rows = append(g.rows, []string{fmt.Sprintf("[%s](%s.md)", code(e.Series), e.Link()), e.Verdict, code(e.When)})
	}
	fmt.Fprintln(w, "## Series")
	g.markdown(w)
}
