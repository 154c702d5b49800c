package main

import (
	"cmp"
	"flag"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

var (
	dxil  = flag.String("dxil", "", "the folder of dxil-spirv's shaders, for BenchmarkAgainstACO")
	worst = flag.String("worst", "", "a statistic whose worst ratios BenchmarkAgainstACO lists")
)

// currentRADV does not cull in the shader, as we do not.
func currentRADV(t testing.TB, chip string) string {
	return "vulkan:" + filepath.Join(testenv.Mesa(t), "radeon.json") + ",chip=" + chip + ",RADV_DEBUG=nonggc"
}

// A table has the statistics of each shader that compiled.
type table map[db.Shader]map[string]float64

func measure(t testing.TB, config string, paths ...string) table {
	run, all := coldRun(t, append([]string{"--config", config}, paths...)...), table{}
	for _, r := range run.Results {
		if r.Failure != nil {
			continue
		}
		all[r.Shader] = map[string]float64{}
		for i, s := range run.Statistics {
			all[r.Shader][s.Name] = r.Value(i).Float()
		}
	}
	return all
}

// common lists the shaders that are in all of some tables.
func common(tables ...table) (shaders []db.Shader) {
	for s := range tables[0] {
		if !slices.ContainsFunc(tables, func(t table) bool { return t[s] == nil }) {
			shaders = append(shaders, s)
		}
	}
	slices.SortFunc(shaders, db.Shader.Compare)
	return shaders
}

// ratios compares a statistic in total, as a geometric mean, and by rank.
func ratios(ours, aco table, name string) (total, mean, correlation float64) {
	var x, y, each []float64
	for _, s := range common(ours, aco) {
		x, y, each = append(x, ours[s][name]), append(y, aco[s][name]), append(each, ours[s][name]/aco[s][name])
	}
	return stat.Mean(x, nil) / stat.Mean(y, nil), stat.GeometricMean(each, nil), stat.Correlation(ranks(x), ranks(y), nil)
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

var bothChips = []string{"navi21", "navi31"}

func TestCodeIsNearACOs(t *testing.T) {
	fossils := testenv.Shared(t, "fossils")
	for _, chip := range bothChips {
		ours, aco := measure(t, "chip="+chip, fossils), measure(t, currentRADV(t, chip), fossils)
		for _, name := range []string{"Instrs", "CodeSize", "VGPRs"} {
			if total, mean, _ := ratios(ours, aco, name); !(max(total, mean) <= 1.03) {
				t.Errorf("%s: %s is %.2f times ACO's in total, and %.2f on average", chip, name, total, mean)
			}
		}
		if total, mean, _ := ratios(ours, aco, "MaxWaves"); !(min(total, mean) >= 0.97) {
			t.Errorf("%s: MaxWaves is %.2f times ACO's in total, and %.2f on average", chip, total, mean)
		}
	}
}

// BenchmarkAgainstACO reports our statistics as ratios to ACO's.
func BenchmarkAgainstACO(b *testing.B) {
	llama, err := filepath.Glob(filepath.Join(testenv.Shared(b, "modern"), "llama.*.foz"))
	must(b, err)
	for _, c := range [][2]string{{"fossils", testenv.Shared(b, "fossils")}, {"llama", llama[0]}, {"dxil", *dxil}} {
		for _, chip := range bothChips {
			b.Run(c[0]+"/"+chip, func(b *testing.B) {
				if c[1] == "" {
					b.Skip("no -dxil folder was given")
				}
				for b.Loop() {
					reportRatios(b, alike(measure(b, "chip="+chip, c[1])), measure(b, currentRADV(b, chip), c[1]))
				}
			})
		}
	}
}

// alike leaves out the stages of which a driver's row has more work than ours: the stage
// before, or the exports that we leave to a ring.
func alike(ours table) table {
	maps.DeleteFunc(ours, func(s db.Shader, _ map[string]float64) bool {
		return slices.Contains([]string{"gs", "tcs", "task", "mesh"}, s.Stage)
	})
	return ours
}

func reportRatios(b *testing.B, ours, aco table) {
	shaders := common(ours, aco)
	b.ReportMetric(float64(len(shaders)), "shaders")
	for _, name := range []string{"Instrs", "CodeSize", "VGPRs", "MaxWaves", "Latency", "InvThroughput"} {
		total, mean, correlation := ratios(ours, aco, name)
		b.Logf("%-13s total %.3f, geometric mean %.3f, rank correlation %.3f", name, total, mean, correlation)
	}
	if *worst == "" {
		return
	}
	ratio := func(s db.Shader) float64 { return (ours[s][*worst] + 1) / (aco[s][*worst] + 1) }
	slices.SortStableFunc(shaders, func(s, t db.Shader) int { return cmp.Compare(ratio(t), ratio(s)) })
	for _, s := range shaders[:min(len(shaders), 16)] {
		b.Logf("%s: %s %.0f, ACO %.0f", s, *worst, ours[s][*worst], aco[s][*worst])
	}
}

// sharedChanges are those that both compilers can switch.
var sharedChanges = []struct{ name, ours, aco string }{
	{"wave32", "wave=32", "RADV_PERFTEST=pswave32,cswave32,gewave32"},
	{"scheduling", "disable=schedule", "ACO_DEBUG=nosched"},
	{"value-numbering", "disable=cse", "ACO_DEBUG=novn"},
	{"optimiser", "disable=algebraic_late+scale_results+peephole", "ACO_DEBUG=noopt"},
}

// BenchmarkCarryOver reports what a change does in ACO to the shaders that it changes here.
func BenchmarkCarryOver(b *testing.B) {
	paths, radv := []string{testenv.Shared(b, "fossils"), testenv.Shared(b, "modern")}, currentRADV(b, "navi21")
	ours, aco := measure(b, "default", paths...), measure(b, radv, paths...)
	for _, change := range sharedChanges {
		b.Run(change.name, func(b *testing.B) {
			for b.Loop() {
				reportAgreement(b, [2]table{ours, measure(b, change.ours, paths...)}, [2]table{aco, measure(b, radv+","+change.aco, paths...)})
			}
		})
	}
}

func reportAgreement(b *testing.B, ours, aco [2]table) {
	for _, name := range []string{"Instrs", "VGPRs", "Latency", "InvThroughput"} {
		var moved, same, opposite float64
		for _, s := range common(ours[0], ours[1], aco[0], aco[1]) {
			here, there := cmp.Compare(ours[1][s][name], ours[0][s][name]), cmp.Compare(aco[1][s][name], aco[0][s][name])
			if here == 0 {
				continue
			}
			moved++
			if there == here {
				same++
			} else if there != 0 {
				opposite++
			}
		}
		b.Logf("%-13s moves in %.0f shaders; in ACO, %.0f%% go the same way and %.0f%% the other", name, moved, 100*same/moved, 100*opposite/moved)
	}
}
