package results

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// summary returns a run's rows and then its warnings, or the error.
func summary(text string) string {
	r, err := Read(strings.NewReader(text), int64(len(text)))
	if err != nil {
		return err.Error()
	}
	var b []byte
	for _, result := range r.Results {
		b = fmt.Append(b, result.Shader)
		for i, s := range r.Statistics {
			b = s.Kind.Append(fmt.Appendf(b, " %s=", s.Name), result.Value(i))
		}
		b = append(b, "; "...)
	}
	return string(b) + strings.Join(r.Warnings, "; ")
}

const (
	head  = "Database,Pipeline type,Pipeline hash,PSO duration (ns),Executable name,Instructions,VGPRs\n"
	rowA  = "f/a.foz,GRAPHICS,01,5,Vertex Shader,1234,8\n"
	rowB  = "f/b.foz,COMPUTE,02,5,Compute Shader,20,16\n"
	plain = head + rowA + rowB
	gotA  = "a/01/vs Instrs=1234 VGPRs=8; "
	gotB  = "b/02/cs Instrs=20 VGPRs=16; "
)

func TestSpellingsOfOneFile(t *testing.T) {
	var gz bytes.Buffer
	w := gzip.NewWriter(&gz)
	fmt.Fprint(w, plain)
	w.Close()
	for name, text := range map[string]string{
		"gzip":       gz.String(),
		"zstd":       string(zstd.EncodeTo(nil, []byte(plain))),
		"appended":   "\ufeff" + head + rowA + "\n\ufeff" + head + rowB,
		"crlf":       strings.ReplaceAll(plain, "\n", "\r\n"),
		"cr":         strings.ReplaceAll(plain, "\n", "\r"),
		"utf-16":     "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00",
		"semicolons": "sep=;\n" + strings.ReplaceAll(plain, ",", " ; "),
		"thousands":  strings.Replace(plain, "1234", `"1,234"`, 1),
		"windows":    strings.ReplaceAll(plain, "f/", `C:\f\`),
	} {
		if got := summary(text); got != gotA+gotB {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestDamageAndDrivers(t *testing.T) {
	const thread = "Thread 0 took 1.00 seconds\n"
	const radeon = "s/1 - Shader Stats: SGPRS: 24 Code Size: 2760 Max Waves: 16"
	for text, want := range map[string]string{
		plain + "f/c.foz,COMPUTE,03,5,Compute Shader,2":   gotA + gotB + "line 4: " + noteCut,
		plain + "f/c.foz,COMPUTE,03,5,Compute Shader,20,": gotA + gotB + "line 4: " + noteCut,
		head + rowA + "f/c.foz,COMP" + head + rowB:        gotA + gotB + "line 3: " + noteCut,
		strings.TrimSpace(plain):                          gotA + gotB + "line 3: " + noteUnended,
		head + rowA + "radv: warning\n" + rowB:            gotA + gotB + "line 3: left out, since it is not a row of statistics",
		strings.Replace(plain, "1234", "9", 1) + plain:    gotA + gotB + "line 5 and 1 more: " + noteReplaced,
		strings.Replace(plain, "1234", "1,234", 1):        `line 2: the executable's name is "1"; the row has 8 columns and the header 7`,
		strings.Replace(plain, "1234", "many", 1):         `line 2: Instructions is "many", which is not a number; write it in digits alone, with a point before any decimals`,
		head: "it has no whole row of statistics",
		"":   "the file is empty",

		"s/1 - type: 1, gpr: 32, inst: 551\n":                                       "s/1/FS gpr=32 Instrs=551; ",
		"s/1 - FRAG shader: 5 inst, 9 (ss)\n":                                       "s/1/FRAG Instrs=5 (ss)=9; ",
		radeon + " (PS, W64)\n":                                                     "s/1/PS SGPRs=24 CodeSize=2760 MaxWaves=16; ",
		radeon + "\n" + radeon + "\n":                                               "s/1/shader SGPRs=24 CodeSize=2760 MaxWaves=16; s/1:2/shader SGPRs=24 CodeSize=2760 MaxWaves=16; ",
		"s/1 - FS shader: 5 inst, 2 loops\ns/2 - FS shader: 7 inst, 2 lo":           "s/1/FS Instrs=5 Loops=2; line 2: " + noteCut,
		"s/1 - FS shader: 5 inst\n" + thread + "s/1 - FS shader: 6 inst\n" + thread: "s/1/FS Instrs=6; line 3: " + noteReplaced,
	} {
		if got := summary(text); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

// TestEveryDriversMessage has each form that a driver of Mesa prints or has printed.
func TestEveryDriversMessage(t *testing.T) {
	for driver, c := range map[string][2]string{
		"r300": {
			"FS shader: 9 inst, 1 predicate, 2 flowcontrol,3 loops, 4 presub",
			"FS Instrs=9 predicate=1 flowcontrol=2 Loops=3 presub=4",
		},
		"radeonsi with commas": {
			"Shader Stats: SGPRS: 24 PrivMem VGPRs: 1 DivergentLoop: 2, InlineUniforms: 3, ParamExports: 4, (VS, W32)",
			"VS SGPRs=24 PrivVGPRs=1 DivergentLoop=2 InlineUniforms=3 ParamExports=4",
		},
		"radeonsi": {
			"Shader Stats: Max Waves: 8 LSOutputs: 1 HSPatchOuts: 2 DivergentLoop: 3 (TCS, W64)",
			"TCS MaxWaves=8 LSOutputs=1 HSPatchOuts=2 DivergentLoop=3",
		},
		"Intel": {
			"FS SIMD8 shader: 5 inst, 1:2 spills:fills, scheduled with mode lifo, Promoted 3 constants, compacted 80 to 64 bytes.",
			"FS SIMD8 Instrs=5 Spills=1 Fills=2 promoted constants=3 uncompacted bytes=80 compacted bytes=64",
		},
		"freedreno": {
			"BVERT shader: 6 maxwaves, 5 inst, 1 (ss)-stall, 2 cat7, 3 preamble inst, 1 early-preamble",
			"BVERT maxwaves=6 Instrs=5 (ss)-stall=1 cat7=2 preamble inst=3 early-preamble=1",
		},
		"Panfrost":           {"MESA_SHADER_VERTEX shader: 5 instrs, 0.250000 cycles, 1.500000 t", "MESA_SHADER_VERTEX instrs=5 Latency=0.25 t=1.5"},
		"Panfrost in French": {"MESA_SHADER_VERTEX shader: 5 instrs, 0,250000 cycles, 1,500000 t", "MESA_SHADER_VERTEX instrs=5 Latency=0.25 t=1.5"},
		"r600":               {"VS shader: 30 dw, 4 gprs, 6 alu_groups", "VS dw=30 gprs=4 alu_groups=6"},
		"etnaviv":            {"VERT shader: 7 instructions, 2 temps", "VERT Instrs=7 temps=2"},
		"Zink":               {"vertex + geometry shader: 24 VGPRs, 123 Hash, 1e+06 Latency, 2 VOPD", "vertex + geometry VGPRs=24 Hash=123 Latency=1000000 VOPD=2"},
		"hashes":             {"FS shader: 1e5 hash, fe source hash, 3 instrs", "FS hash=0x00000000000001e5 Source hash=0x00000000000000fe instrs=3"},
		"nouveau":            {"type: 4, local: 0, gpr: 8, inst: 5, cached: 0", "FS local=0 gpr=8 Instrs=5 cached=0"},
		"older nouveau":      {"type: 1, gpr: 8", "FS gpr=8"},
	} {
		if got, want := summary("s/1 - "+c[0]+"\n"), "s/1/"+c[1]+"; "; got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", driver, got, want)
		}
	}
}

func TestNoPartOfAMessageIsLostSilently(t *testing.T) {
	for message, lost := range map[string]string{
		"FS shader: 5 inst, 1 tex 2 loops":       "N tex N loops",
		"FS shader: 5 inst, -nan cycles":         "-nan cycles",
		"FS shader: 5 inst, 1,234 cycles":        "N,N cycles",
		"FS shader: 5 inst, 1:2 spills":          "N:N spills",
		"FS shader: 5 inst, 6 inst":              "N inst",
		"FS shader: 5 inst, GRF registers: 12":   "GRF registers: N",
		"type: 0, inst: 5, gpr 7":                "gpr N",
		"Shader Stats: SGPRS: 5 LDS: 1k (PS)":    "LDS: N",
		"Shader Stats: SGPRS: 5 12 bubbles (PS)": "N bubbles",
	} {
		got := summary("s/1 - " + message + "\ns/2 - " + message + "\n")
		if want := fmt.Sprintf("=5; line 1 and 1 more: %q is left out", lost); !strings.Contains(got, want) {
			t.Errorf("%s:\ngot  %s\nwant %s", message, got, want)
		}
	}
}

func TestRayTracingExecutablesAreNumbered(t *testing.T) {
	text := "Database,Pipeline hash,Executable name,Instructions\n" +
		"a,01,miss,1\na,01,miss,2\na,01,intersection,3\na,01,intersection,4\n"
	const want = "a/01/rmiss Instrs=1; a/01:2/rmiss Instrs=2; a/01:2/rint Instrs=3; a/01/rint Instrs=4; "
	if got := summary(text); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnnotationsOfAnExport(t *testing.T) {
	const head = "Subgroup size;Instructions;Executable name;Pipeline hash;Database\n64;5;vertex;01;a\n"
	const failed = `"{""app"":""a"",""name"":""02"",""stage"":""rgen"",""failure"":{""kind"":""crash""}}";;Executable name;Pipeline hash;Database` + "\n"
	for text, want := range map[string]string{
		head + failed:          "a/01/vs Instrs=5; a/02/rgen Instrs=; ",
		head + failed + failed: "a/01/vs Instrs=5; a/02/rgen Instrs=; ",
		head + strings.Replace(failed, "failure", "other", 1): "line 3: a failure or a verdict is damaged, so export the run again: it has neither a failure nor a verdict",
	} {
		if got := summary(text); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(plain)
	f.Add("s/1 - FS shader: 5 inst, 1:2 spills:fills\nThread 0 took 1 seconds\n")
	f.Fuzz(func(t *testing.T, text string) {
		if summary(text) == "" {
			t.Error("neither rows nor an error")
		}
	})
}
