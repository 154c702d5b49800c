package layout

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/reports/internal/compare"
)

// radvColumns is the order of RADV's statistics. Any others follow.
var radvColumns = []string{
	compare.InputHash,
	"SGPRs", "VGPRs", "SpillSGPRs", "SpillVGPRs", "CodeSize", "LDS", "Scratch", "MaxWaves", "Hash", "Instrs",
	"Copies", "Branches", "Latency", "InvThroughput", "VClause", "SClause", "PreSGPRs", "PreVGPRs",
}

// CSV writes a run as fossilize-replay's --enable-pipeline-stats does.
func CSV(w io.Writer, r *db.Run) error {
	columns := make([]int, len(r.Statistics))
	for i := range columns {
		columns[i] = i
	}
	// As unsigned, an index of -1 is the last.
	place := func(i int) uint { return uint(slices.Index(radvColumns, r.Statistics[i].Name)) }
	slices.SortStableFunc(columns, func(i, j int) int { return cmp.Compare(place(i), place(j)) })

	// A driver's hash of a pipeline identifies its input, as our digest does.
	withSource := !slices.ContainsFunc(r.Statistics, func(s db.Statistic) bool { return s.Heading == compare.InputHash })
	record := []string{"Database", "Pipeline type", "Pipeline hash", "Executable name", "Subgroup size"}
	if withSource {
		record = append(record, compare.InputHash)
	}
	for _, i := range columns {
		record = append(record, db.EscapeName(r.Statistics[i].Heading))
	}
	// ANV has a hash of the source too, under the same heading as ours.
	hasSourceHash := slices.ContainsFunc(r.Statistics, func(s db.Statistic) bool { return s.Heading == compare.SourceHash })
	knowsSources := slices.ContainsFunc(r.Results, func(r db.Result) bool { return r.Source != db.Digest{} })
	switch {
	case knowsSources && withSource && !hasSourceHash:
		record = append(record, compare.SourceHash)
	case knowsSources:
		record = append(record, db.SourceColumn)
	}
	width := len(record)
	out := csv.NewWriter(w) // which keeps its first error
	_ = out.Write(record)

	var rows []*db.Result
	for i := range r.Results {
		if r.Results[i].Failure == nil {
			rows = append(rows, &r.Results[i])
		}
	}
	slices.SortFunc(rows, func(a, b *db.Result) int { return a.Shader.Compare(b.Shader) })
	var scratch []byte
	for _, row := range rows {
		s := row.Shader
		record = append(record[:0], db.EscapeApp(s.App), pipelineType(s.Stage), db.EscapeName(s.Name))
		record = append(record, db.EscapeName(cmp.Or(row.Executable, s.Executable())), strconv.Itoa(row.Wave))
		if withSource {
			record = append(record, fmt.Sprintf("0x%x", row.Source[:8]))
		}
		for _, i := range columns {
			scratch = r.Statistics[i].Kind.Append(scratch[:0], row.Value(i))
			record = append(record, string(scratch))
		}
		if knowsSources {
			record = append(record, fmt.Sprintf("0x%x", row.Source[:8]))
		}
		_ = out.Write(record)
	}
	// Mesa's script passes over a row with these three headings, as a repeated header.
	// One of empty statistics would count there as a shader that compiled, or crash it
	// with a stage that it does not know.
	record = make([]string, width)
	for _, cell := range r.Annotations() {
		copy(record, []string{"Database", "", "Pipeline hash", "Executable name", cell})
		_ = out.Write(record)
	}
	out.Flush()
	return out.Error()
}

// pipelineType follows fossilize-replay, which has no word for ray tracing.
func pipelineType(stage string) string {
	if stage == "cs" || db.IsRayTracing(stage) {
		return "COMPUTE"
	}
	return "GRAPHICS"
}
