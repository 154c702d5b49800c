package compiler_test

import (
	"cmp"
	"encoding/csv"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/shaderstat/shaderstat/compiler"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

var (
	llama = flag.String("llama", "", "the folder of llama.cpp's kernels, for BenchmarkAgainstACO")
	worst = flag.String("worst", "", "a statistic whose worst ratios BenchmarkAgainstACO lists")
)

var acoColumns = map[string]string{
	"Instrs": "Instructions", "CodeSize": "Code size", "VGPRs": "VGPRs", "MaxWaves": "Subgroups per SIMD",
	"Latency": "Latency", "InvThroughput": "Inverse Throughput", "SpillSGPRs": "Spilled SGPRs", "SpillVGPRs": "Spilled VGPRs",
}

// A duel is one shader as we and ACO compiled it.
type duel struct {
	id   string
	ours *compiler.Program
	aco  map[string]float64
}

func (d duel) values(name string) (ours, aco float64) {
	return float64(statistic(d.ours, name)), d.aco[name]
}

// duels pairs the vertex, fragment and compute shaders at a path with RADV's
// recorded results. Repeats count each time, as they do in a report.
func duels(t testing.TB, path, results string) (list []duel) {
	file, err := os.Open(filepath.Join("..", "..", "shared", "results", results))
	testenv.Require(t, err)
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	stages := map[string]string{"Vertex Shader": "vs", "Fragment Shader": "fs", "Compute Shader": "cs"}
	recorded := map[string]map[string]float64{}
	for _, row := range rows {
		cell := func(column string) string { return row[slices.Index(rows[0], column)] }
		key := filepath.Base(row[0])
		if app, _, _ := strings.Cut(key, "."); strings.HasSuffix(key, ".foz") {
			key = app + "/" + cell("Pipeline hash")
		}
		key += "/" + stages[cell("Executable name")]
		recorded[key] = map[string]float64{}
		for name, column := range acoColumns {
			recorded[key][name], _ = strconv.ParseFloat(cell(column), 64)
		}
	}
	shaders, err := corpus.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	c := newCompiler(t)
	for _, s := range shaders.Shaders {
		aco := recorded[s.ID()]
		if s.Archive == "" {
			aco = recorded[s.Name+"/"+s.Stage]
		}
		if aco == nil {
			continue
		}
		if p, err := c.Compile(load(t, []testcorpus.Shader{{Shader: s}})[0].Input); err != nil {
			t.Logf("%s is left out: %v", s.ID(), err)
		} else {
			list = append(list, duel{s.ID(), p, aco})
		}
	}
	return list
}

// ratios compares a statistic in total, as a geometric mean, and by rank.
func ratios(list []duel, name string) (total, mean, correlation float64) {
	var ours, aco, each []float64
	for _, d := range list {
		x, y := d.values(name)
		ours, aco, each = append(ours, x), append(aco, y), append(each, x/y)
	}
	return stat.Mean(ours, nil) / stat.Mean(aco, nil), stat.GeometricMean(each, nil), stat.Correlation(ranks(ours), ranks(aco), nil)
}

// ranks gives equal values the mean of their ranks.
func ranks(values []float64) (result []float64) {
	sorted := slices.Sorted(slices.Values(values))
	for _, x := range values {
		first, _ := slices.BinarySearch(sorted, x)
		end, _ := slices.BinarySearch(sorted, math.Nextafter(x, math.Inf(1)))
		result = append(result, float64(first+end)/2)
	}
	return result
}

const fossils = "../../shared/fossils"

func TestCodeIsNearACOs(t *testing.T) {
	list := duels(t, fossils, "radv-nongg.csv")
	for name, limit := range map[string]float64{"Instrs": 1.10, "CodeSize": 1.10, "VGPRs": 1.10, "Latency": 1.15, "InvThroughput": 1.15} {
		if total, mean, _ := ratios(list, name); !(max(total, mean) <= limit) {
			t.Errorf("%s is %.2f times ACO's in total, and %.2f on average; want at most %.2f", name, total, mean, limit)
		}
	}
	if total, mean, _ := ratios(list, "MaxWaves"); !(min(total, mean) >= 0.97) {
		t.Errorf("MaxWaves is %.2f times ACO's in total, and %.2f on average", total, mean)
	}
}

// BenchmarkAgainstACO reports our statistics as ratios to ACO's.
func BenchmarkAgainstACO(b *testing.B) {
	for _, c := range [][3]string{{"fossils", fossils, "radv-nongg.csv"}, {"llama", *llama, "radv-llama.csv"}} {
		b.Run(c[0], func(b *testing.B) {
			if c[1] == "" {
				b.Skip("no -llama folder was given")
			}
			var list []duel
			for b.Loop() {
				list = duels(b, c[1], c[2])
			}
			reportRatios(b, list)
		})
	}
}

func reportRatios(b *testing.B, list []duel) {
	for _, name := range []string{"Instrs", "CodeSize", "VGPRs", "MaxWaves", "Latency", "InvThroughput"} {
		total, mean, correlation := ratios(list, name)
		b.Logf("%-13s total %.3f, geometric mean %.3f, rank correlation %.3f", name, total, mean, correlation)
		b.ReportMetric(total, name+"/ACO")
	}
	spills := func(d duel) bool {
		return d.aco["SpillSGPRs"]+d.aco["SpillVGPRs"] == 0 && statistic(d.ours, "SpillSGPRs")+statistic(d.ours, "SpillVGPRs") > 0
	}
	b.Logf("%d of %d shaders spill where ACO does not", len(list)-len(slices.DeleteFunc(slices.Clone(list), spills)), len(list))
	if *worst == "" {
		return
	}
	ratio := func(d duel) float64 { ours, aco := d.values(*worst); return (ours + 1) / (aco + 1) }
	slices.SortStableFunc(list, func(d, e duel) int { return cmp.Compare(ratio(e), ratio(d)) })
	for _, d := range list[:min(len(list), 16)] {
		ours, aco := d.values(*worst)
		b.Logf("%s: %s %.0f, ACO %.0f", d.id, *worst, ours, aco)
	}
}
