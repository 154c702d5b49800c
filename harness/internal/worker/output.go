package worker

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

// endMark is the line that a worker prints before each message to the harness.
// The two travel by different pipes, so only this tells whose output is whose.
const endMark = "\x00end of job\n"

// tailSize is room for a dump of every goroutine.
const tailSize = 128 << 10

// splitOutput sends the end of what comes before each mark, then the end of what
// follows the last, and closes the channel.
func splitOutput(from io.Reader, sections chan<- string) {
	defer close(sections)
	lines := bufio.NewReader(from)
	var text []byte
	for {
		line, err := lines.ReadSlice('\n')
		text = append(text, line...)
		section, marked := bytes.CutSuffix(text, []byte(endMark))
		switch {
		case marked:
			sections <- string(section)
			text = text[:0]
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			sections <- string(text)
			return
		case len(text) > 2*tailSize:
			text = append(text[:0], text[len(text)-tailSize:]...)
		}
	}
}

// lastLines returns as much of some output as is kept with a failure.
func lastLines(text string) string {
	const maxLines, maxBytes = 20, 4 << 10
	text = strings.TrimSpace(text)
	text = strings.ToValidUTF8(text[max(0, len(text)-maxBytes):], "")
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(0, len(lines)-maxLines):], "\n")
}

// joinLines puts one text below another. Either may be empty.
func joinLines(above, below string) string { return strings.Trim(above+"\n"+below, "\n") }
