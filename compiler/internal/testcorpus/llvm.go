package testcorpus

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/internal/testenv"
)

// An Assembly is a listing, and the bytes that it should assemble to.
type Assembly struct {
	Name, Listing string
	Code          []byte
}

var labels = regexp.MustCompile(`\b(BB\d+|constants)\b`)

// Assemble returns the bytes that LLVM makes of each program's listing.
func Assemble(t testing.TB, waveSize int, programs []Assembly) (code [][]byte) {
	t.Helper()
	tool, err := exec.LookPath("llvm-mc-15")
	testenv.Require(t, err)
	var source strings.Builder
	for i, p := range programs {
		fmt.Fprintf(&source, ".section .text.p%d,\"ax\"\n%s", i, labels.ReplaceAllString(p.Listing, fmt.Sprintf("p%d_$1", i)))
	}
	features := map[int]string{32: "+wavefrontsize32,-wavefrontsize64", 64: "+wavefrontsize64,-wavefrontsize32"}[waveSize]
	cmd := exec.Command(tool, "-triple=amdgcn-mesa-mesa3d", "-mcpu=gfx1030", "-mattr="+features, "-filetype=obj")
	var messages bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(source.String()), &messages
	object, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, messages.String())
	}
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		t.Fatal(err)
	}
	for i := range programs {
		data, err := file.Section(fmt.Sprintf(".text.p%d", i)).Data()
		if err != nil {
			t.Fatal(err)
		}
		code = append(code, data)
	}
	return code
}

// CheckAssembly has LLVM assemble listings, and compares the bytes.
func CheckAssembly(t testing.TB, waveSize int, programs []Assembly) {
	t.Helper()
	for i, want := range Assemble(t, waveSize, programs) {
		p := programs[i]
		at := 0
		for at < min(len(want), len(p.Code)) && want[at] == p.Code[at] {
			at++
		}
		at &^= 3
		if !bytes.Equal(want, p.Code) {
			t.Errorf("%s: at byte %d we have %.12x, and LLVM %.12x", p.Name, at, p.Code[at:], want[at:])
		}
	}
}
