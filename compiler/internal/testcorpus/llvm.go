package testcorpus

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

// An Assembly is a listing, and the bytes that it should assemble to.
type Assembly struct {
	Name, Listing string
	Code          []byte
}

var labels = regexp.MustCompile(`\b(BB\d+|constants)\b`)

var assemblers = [...]string{isa.GFX10: "llvm-mc-15", isa.GFX11: "llvm-mc-19"}

// runLLVM returns what LLVM's assembler prints, given some input and arguments.
func runLLVM(t testing.TB, chip *isa.Chip, waveSize int, input string, args ...string) []byte {
	t.Helper()
	tool, err := exec.LookPath(assemblers[chip.Generation])
	testenv.Require(t, err)
	features := map[int]string{32: "+wavefrontsize32,-wavefrontsize64", 64: "+wavefrontsize64,-wavefrontsize32"}[waveSize]
	cmd := exec.Command(tool, append(args, "-triple=amdgcn-mesa-mesa3d", "-mcpu="+chip.Processor, "-mattr="+features)...)
	var messages bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &messages
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, messages.String())
	}
	return output
}

// Disassemble returns the instructions that LLVM finds in each piece of code.
func Disassemble(t testing.TB, chip *isa.Chip, waveSize int, pieces [][]byte) (instructions [][]string) {
	t.Helper()
	const separator = "s_icache_inv"
	separatorBytes := [...]string{isa.GFX10: "0x00 0x00 0x93 0xbf", isa.GFX11: "0x00 0x00 0xbc 0xbf"}[chip.Generation]
	var input strings.Builder
	for _, code := range pieces {
		fmt.Fprintf(&input, "% #x\n%s\n", code, separatorBytes)
	}
	var piece []string
	for line := range strings.Lines(string(runLLVM(t, chip, waveSize, input.String(), "-disassemble"))) {
		line = strings.Join(strings.Fields(line), " ")
		switch line {
		case ".text":
		case separator:
			instructions, piece = append(instructions, piece), nil
		default:
			piece = append(piece, line)
		}
	}
	if len(instructions) != len(pieces) {
		t.Fatalf("LLVM finds the ends of %d pieces of code, not of %d", len(instructions), len(pieces))
	}
	return instructions
}

// Assemble returns the bytes that LLVM makes of each program's listing.
func Assemble(t testing.TB, chip *isa.Chip, waveSize int, programs []Assembly) (code [][]byte) {
	t.Helper()
	var source strings.Builder
	for i, p := range programs {
		fmt.Fprintf(&source, ".section .text.p%d,\"ax\"\n%s", i, labels.ReplaceAllString(p.Listing, fmt.Sprintf("p%d_$1", i)))
	}
	object := runLLVM(t, chip, waveSize, source.String(), "-filetype=obj")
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
func CheckAssembly(t testing.TB, chip *isa.Chip, waveSize int, programs []Assembly) {
	t.Helper()
	for i, want := range Assemble(t, chip, waveSize, programs) {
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
