package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shaderstat/shaderstat/corpus"
	"github.com/shaderstat/shaderstat/db"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

var (
	speedCorpus = flag.String("corpus", "", "the corpus for BenchmarkColdRun, in place of the fossils")
	kernels     = flag.String("kernels", "", "a folder of compute shaders for BenchmarkMedianKernel")
	stride      = flag.Int("stride", 1, "time only every Nth of the -kernels")
)

// cold runs a command in an empty folder. It returns the seconds that it took,
// and the most that any one of its processes had resident, in MiB.
func cold(b testing.TB, args ...string) (seconds, resident float64) {
	cmd := exec.Command("shaderstat", args...)
	cmd.Dir = b.TempDir()
	start := time.Now()
	must(b, cmd.Run())
	return time.Since(start).Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// BenchmarkColdRun sets a run with an empty cache against RADV's, against a
// comparison of a late pass, and against a run with one worker.
func BenchmarkColdRun(b *testing.B) {
	path := *speedCorpus
	if path == "" {
		path = testenv.Shared(b, "fossils")
	}
	commands := map[string][]string{
		"run":     {"run", "-j", "2", path},
		"alone":   {"run", "-j", "1", path},
		"compare": {"compare", "-j", "2", "--experiment", "dot-reassociation", path},
		"radv":    {"run", "-j", "2", "--config", currentRADV(b, "navi21"), path},
	}
	total := map[string]float64{}
	for b.Loop() {
		for name, args := range commands {
			seconds, _ := cold(b, args...)
			total[name] += seconds
		}
	}
	b.ReportMetric(total["run"]/float64(b.N), "s/run")
	b.ReportMetric(total["radv"]/total["run"], "RADV/run")
	b.ReportMetric(total["compare"]/total["run"], "compare/run")
	b.ReportMetric(total["alone"]/total["run"], "j1/j2")
}

// coldRun returns the run that the run command stores.
func coldRun(b testing.TB, args ...string) *db.Run {
	file := filepath.Join(b.TempDir(), "cold.db")
	cold(b, append([]string{"run", "--db", file, "--name", "cold"}, args...)...)
	d, err := db.Open(file)
	must(b, err)
	run, err := d.Load("cold")
	must(b, errors.Join(err, d.Close()))
	return run
}

// appSeconds returns the processor time that each app of a corpus takes to compile.
func appSeconds(b *testing.B, config, path string) map[string]float64 {
	run := coldRun(b, "--repeats", "1", "--timeout", "3s", "--config", config, path)
	seconds := map[string]float64{}
	for _, t := range run.Timings {
		if t.Kind == db.AppTime {
			seconds[t.Name] = t.Median()
		}
	}
	for _, r := range run.Results {
		if r.Failure != nil {
			delete(seconds, r.Shader.App)
		}
	}
	return seconds
}

// BenchmarkMedianKernel sets our median time for a kernel against RADV's, over
// those that both compile within the timeout.
func BenchmarkMedianKernel(b *testing.B) {
	if *kernels == "" {
		b.Skip("no -kernels folder was given")
	}
	files, err := filepath.Glob(filepath.Join(*kernels, "*.spv"))
	must(b, err)
	dir := b.TempDir()
	for i := 0; i < len(files); i += max(*stride, 1) {
		// Time is recorded by app, so each kernel is made one.
		app := filepath.Join(dir, strconv.Itoa(i))
		module, err := os.ReadFile(files[i])
		must(b, errors.Join(err, os.Mkdir(app, 0o777), os.WriteFile(filepath.Join(app, "kernel.spv"), module, 0o666)))
	}
	var ours, theirs []float64
	for b.Loop() {
		radv := appSeconds(b, currentRADV(b, "navi21"), dir)
		for app, seconds := range appSeconds(b, "default", dir) {
			if radv[app] > 0 {
				ours, theirs = append(ours, seconds), append(theirs, radv[app])
			}
		}
	}
	if len(ours) == 0 {
		b.Fatal("no kernel compiled on both sides")
	}
	slices.Sort(ours)
	slices.Sort(theirs)
	b.ReportMetric(float64(len(ours)/b.N), "kernels")
	b.ReportMetric(ours[len(ours)/2]*1000, "ms/kernel")
	b.ReportMetric(theirs[len(theirs)/2]/ours[len(ours)/2], "RADV/ours")
}

// chains writes 100,000 machine instructions or so, as kernels of about n each:
// chains of loads, arithmetic and stores, with a branch every so often.
func chains(b *testing.B, n int) string {
	dir := b.TempDir()
	for kernel := range 100_000 / n {
		var source strings.Builder
		source.WriteString("#version 450\nlayout(local_size_x = 64) in;\nlayout(binding = 0) buffer Data { vec4 v[]; };\n")
		fmt.Fprintf(&source, "void main() {\nuint i = gl_GlobalInvocationID.x;\nvec4 a = v[i], c = v[i + %d];\n", kernel+1)
		for k := range n / 90 {
			for step := range 4 {
				fmt.Fprintf(&source, "a = max(a.yzwx * c + v[i + %d], c); c = c.wxyz * a + sqrt(a);\n", 4*k+step)
			}
			fmt.Fprintf(&source, "if (a.x > c.y) { v[i + %d] = a; a += c; }\n", k)
		}
		source.WriteString("v[i] = a + c;\n}\n")
		must(b, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.comp", kernel)), []byte(source.String()), 0o666))
	}
	return dir
}

// BenchmarkScaling reports a worker's time for each instruction of a shader of
// 100,000, as a multiple of that in shaders of 1,000.
func BenchmarkScaling(b *testing.B) {
	if _, err := exec.LookPath("glslangValidator"); err != nil {
		b.Skip(err)
	}
	perInstruction := func(dir string) float64 {
		run, instructions := coldRun(b, "-j", "1", dir), 0.0
		column := slices.IndexFunc(run.Statistics, func(s db.Statistic) bool { return s.Name == "Instrs" })
		for _, r := range run.Results {
			instructions += r.Value(column).Float()
		}
		return float64(run.CPUTime) / instructions
	}
	short, long := chains(b, 1000), chains(b, 100_000)
	var small, large float64
	for b.Loop() {
		small, large = small+perInstruction(short), large+perInstruction(long)
	}
	b.ReportMetric(large/small, "large/small")
	b.ReportMetric(large/float64(b.N), "ns/instruction")
}

// manyShaders writes n small shaders of the built-in corpus, made distinct by
// the generator word of their header.
func manyShaders(b *testing.B, n int) string {
	builtIn, err := corpus.Open()
	must(b, err)
	var modules [][]byte
	for _, s := range builtIn.Shaders {
		input, err := s.Load()
		must(b, err)
		if len(input.Module.SPIRV) < 6<<10 {
			modules = append(modules, input.Module.SPIRV)
		}
	}
	dir := b.TempDir()
	for i := range n {
		module, app := append([]byte(nil), modules[i%len(modules)]...), filepath.Join(dir, "app"+strconv.Itoa(i/2000))
		module[8], module[9], module[10] = byte(i), byte(i>>8), byte(i>>16)
		must(b, os.MkdirAll(app, 0o777))
		must(b, os.WriteFile(filepath.Join(app, fmt.Sprintf("%d.spv", i)), module, 0o666))
	}
	return dir
}

// BenchmarkLargeCorpus reports how a comparison grows from 15,000 shaders to 150,000,
// and what it costs to repeat the larger.
func BenchmarkLargeCorpus(b *testing.B) {
	small, large := manyShaders(b, 15_000), manyShaders(b, 150_000)
	for b.Loop() {
		fewSeconds, fewMiB := cold(b, "compare", "--experiment", "dot-reassociation", small)
		args := []string{"compare", "--db", filepath.Join(b.TempDir(), "large.db"), "--experiment", "dot-reassociation", large}
		seconds, miB := cold(b, args...)
		again, _ := cold(b, args...)
		b.ReportMetric(miB, "MiB")
		b.ReportMetric(again/seconds, "repeated/cold")
		b.ReportMetric(seconds/fewSeconds, "time-growth")
		b.ReportMetric(miB/fewMiB, "memory-growth")
	}
}
