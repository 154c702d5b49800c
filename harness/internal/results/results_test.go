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

func FuzzRead(f *testing.F) {
	f.Add(plain)
	f.Add("s/1 - FS shader: 5 inst, 1:2 spills:fills\nThread 0 took 1 seconds\n")
	f.Fuzz(func(t *testing.T, text string) {
		if summary(text) == "" {
			t.Error("neither rows nor an error")
		}
	})
}
