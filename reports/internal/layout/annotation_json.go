package layout

import (
	"bufio"
	"encoding/json"

	"github.com/shaderstat/shaderstat/internal/lines"
	"github.com/shaderstat/shaderstat/reports/internal/annotate"
)

type jsonAnnotation struct {
	Version     int               `json:"version"`
	Shader      string            `json:"shader"`
	Config      string            `json:"config"`
	Total       jsonCost          `json:"total"`
	Lines       []jsonLine        `json:"lines"`
	Prologue    jsonCost          `json:"prologue"`
	Epilogue    jsonCost          `json:"epilogue"`
	NoLine      jsonCost          `json:"no_line"`
	Peak        *jsonPeak         `json:"peak"`
	Unscheduled *jsonPeak         `json:"unscheduled_peak"`
	Occupancy   jsonOccupancy     `json:"occupancy"`
	Code        []jsonInstruction `json:"code"`
}

type jsonCost struct {
	Instrs int `json:"instructions"`
	Cycles int `json:"cycles"`
}

type jsonPlace struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

type jsonLine struct {
	jsonPlace
	Text string `json:"text"`
	jsonCost
	Calls jsonCost `json:"calls"`
	Live  int      `json:"live_vgprs"`
}

type jsonPeak struct {
	VGPRs  int         `json:"vgprs"`
	Stack  []jsonPlace `json:"stack"`
	Values []jsonValue `json:"values"`
}

type jsonValue struct {
	Name string `json:"name"`
	jsonPlace
	VGPRs int `json:"vgprs"`
}

type jsonOccupancy struct {
	lines.Occupancy
	ToGainWave     int `json:"to_gain_wave"`
	ToStopSpilling int `json:"to_stop_spilling"`
}

type jsonInstruction struct {
	Text   string      `json:"text"`
	Stack  []jsonPlace `json:"stack"`
	Cycles float64     `json:"cycles"`
	Live   int         `json:"live_vgprs"`
}

// AnnotationJSON writes an annotation for programs.
func AnnotationJSON(w *bufio.Writer, a *Annotation) error {
	unlined := func(place int) jsonCost { return jsonCost(a.Unlined[place].Cost) }
	j := jsonAnnotation{
		Version: jsonVersion, Shader: a.Name, Config: a.Config, Total: jsonCost(a.Total), Lines: []jsonLine{},
		Prologue: unlined(lines.Prologue), Epilogue: unlined(lines.Epilogue), NoLine: unlined(lines.NoLine),
		Peak: newJSONPeak(&a.Peak), Unscheduled: newJSONPeak(a.Unscheduled), Occupancy: jsonOccupancy{a.Occupancy, a.ToGainWave, a.ToStopSpilling},
		Code: mapped(a.Code, func(in annotate.Instruction) jsonInstruction {
			return jsonInstruction{in.Text, mapped(in.Stack, newJSONPlace), in.Cycles, in.Live}
		}),
	}
	for _, l := range a.Lines() {
		if l.File != nil {
			j.Lines = append(j.Lines, jsonLine{newJSONPlace(l), l.Text, jsonCost(l.Cost), jsonCost(l.Calls), l.Live})
		}
	}
	text, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return writeJSON(w, text)
}

func newJSONPlace(l *annotate.Line) jsonPlace {
	if l.File == nil {
		return jsonPlace{File: l.String()}
	}
	return jsonPlace{l.File.Name, l.Number}
}

func newJSONPeak(p *annotate.Peak) *jsonPeak {
	if p == nil {
		return nil
	}
	values := mapped(p.Values, func(v annotate.Value) jsonValue { return jsonValue{v.Name, newJSONPlace(v.Line), v.VGPRs} })
	return &jsonPeak{p.VGPRs, mapped(p.Stack, newJSONPlace), values}
}
