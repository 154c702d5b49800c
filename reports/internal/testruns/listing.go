package testruns

import (
	"fmt"
	"strings"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/lines"
)

// Listing returns the code of a file, with an instruction of one cycle for each
// semicolon. The pressure peaks at the first, in a value that has the file's name.
func Listing(name, text string) db.Listing {
	p := &lines.Profile{
		Files: []lines.File{{Name: name, Text: text}}, Places: make([]lines.Place, lines.FirstLine),
		Occupancy: lines.Occupancy{WaveSize: 64, VGPRs: 40, Room: 256, Waves: 12, Slots: 16, NextVGPRs: 32, NextWaves: 16},
	}
	assembly := "BB0:\n"
	for i, line := range strings.Split(text, "\n") {
		for range strings.Count(line, ";") {
			assembly += fmt.Sprintf("\tv_mov_b32 v0, %d\n", len(p.Code))
			p.Code = append(p.Code, lines.Instruction{Place: len(p.Places), Cycles: 1, Live: 20})
		}
		p.Places = append(p.Places, lines.Place{Line: i + 1})
	}
	first := p.Code[0].Place
	p.Code[0].Live, p.Latency = 34, len(p.Code)
	p.Peak = lines.Peak{Place: first, VGPRs: 34, Values: []lines.Value{{Name: name, Place: first, VGPRs: 34}}}
	p.Unscheduled = p.Peak
	return db.Listing{Assembly: assembly, Profile: p}
}
