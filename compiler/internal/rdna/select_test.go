package rdna

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/emu"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/isel"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/verdict"
)

// TestSelection compiles and executes each case of the archives in testdata, whose
// comment is a prelude to them all. A line "# 2 PATTERN" in a case says how many
// lines of the listing match a regular expression.
func TestSelection(t *testing.T) {
	checkSelection(t, "testdata/select.txtar")
	checkSelection(t, "testdata/select-fragment.txtar")
}

func checkSelection(t *testing.T, file string) {
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	expectation, defaults := regexp.MustCompile(`(?m)^# (\d) (.+)$`), settings(t)[0]
	var assemblies []testcorpus.Assembly
	for _, f := range archive.Files {
		p, r, err := defaults.compileAndCheck(parse(t, string(archive.Comment)+string(f.Data)))
		if err != nil || r.Status != verdict.Correct {
			t.Errorf("%s: %v %s", f.Name, err, r)
			continue
		}
		assemblies = append(assemblies, testcorpus.Assembly{Name: f.Name, Listing: p.Listing(), Code: p.Code})
		var wrong []string
		expected := expectation.FindAllStringSubmatch(string(f.Data), -1)
		for _, e := range expected {
			if len(regexp.MustCompile(e[2]).FindAllString(p.Listing(), -1)) != int(e[1][0]-'0') {
				wrong = append(wrong, e[0])
			}
		}
		if len(wrong) > 0 || len(expected) == 0 {
			t.Errorf("%s: the code does not meet\n%s\n%s", f.Name, strings.Join(wrong, "\n"), p.Listing())
		}
	}
	testcorpus.CheckAssembly(t, &isa.Navi21, 64, assemblies)
}

// The device binds every image, so the test puts zeros in place of the load of
// the descriptor.
func TestANullImageHasNoSize(t *testing.T) {
	const prelude = "shader cs\nresource @0 storage layout=0:uint32[0*4]\nresource @1 combined texel=float "
	for _, c := range []struct{ image, result, query, want string }{
		{"dim=cube arrayed", "32x3", "image_size %0, %0 @1 with=image+lod", "vec %0, %0, %0"},
		{"dim=3d", "32x3", "image_size %0, %0 @1 with=image+lod", "vec %0, %0, %0"},
		{"dim=2d", "32", "image_levels %0 @1 with=image", "const 0"},
		{"dim=2d multisampled", "32x2", "image_size %0 @1 with=image", "vec %0, %0"},
		{"dim=2d multisampled", "32", "image_samples %0 @1 with=image", "const 0"},
	} {
		storing := func(value string) string {
			return prelude + c.image + "\n%0 = const 0\n%x:" + c.result + " = " + value + "\nstore_buffer %0, %0, %x @0"
		}
		p := isel.Select(parse(t, storing(c.query)), Navi21, false)
		for _, in := range p.Blocks[0].Instrs {
			if in.Op == isa.SLoad[isa.ImageDescriptorBytes] {
				in.Op, in.Args = mir.OpVector, slices.Repeat([]mir.Operand{mir.Word(0)}, isa.ImageDescriptorBytes/4)
			}
		}
		for _, phase := range Phases[1:] {
			phase.run(p)
		}
		zeros := parse(t, storing(c.want))
		subject := check.Subject{Source: zeros, Final: zeros, Config: settings(t)[0].config, Machine: emu.New(&p.Binary, zeros).Run}
		if r := check.Run(subject, check.Options{Seeds: []uint64{0}}); r.Status != verdict.Correct {
			t.Errorf("%s of %s: %s", c.query, c.image, r)
		}
	}
}
