package emu

import (
	"encoding/binary"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/shaderstat/shaderstat/internal/testenv"
)

var listings = flag.String("listings", "", "check the decoder on the `folder`'s files *.s, which hold RADV's assembly")
var listedChip = flag.String("chip", "navi21", "the `chip` that the listings are for")

// encodedLine matches the words at the end of a line of RADV's assembly.
var encodedLine = regexp.MustCompile(`(?m) ;((?: [0-9a-f]{8})+)$`)

// codeOf returns the bytes that a listing shows. Its lines are no guide to where
// instructions start, since RADV's disassembler loses step at one that it cannot read.
func codeOf(listing []byte) (code []byte) {
	for _, match := range encodedLine.FindAllSubmatch(listing, -1) {
		for word := range strings.FieldsSeq(string(match[1])) {
			x, _ := strconv.ParseUint(word, 16, 32) // the pattern admits nothing else
			code = binary.LittleEndian.AppendUint32(code, uint32(x))
		}
	}
	return code
}

var chipOpcodes = map[*isa.Chip]map[opcodeKey]*isa.Op{&isa.Navi21: opcodesOf(&isa.Navi21), &isa.Navi31: opcodesOf(&isa.Navi31)}

// A specimen is an instruction and its bytes.
type specimen struct {
	*instruction
	code []byte
}

func decodeAll(t *testing.T, chip *isa.Chip, code []byte) (specimens []specimen) {
	t.Helper()
	m := &Machine{binary: &isa.Binary{Chip: chip, WaveSize: 64, Code: code, CodeSize: len(code)}, opcodes: chipOpcodes[chip]}
	at := 0
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("the code that starts with %.12x %s", code[4*at:], cause)
		}
	}()
	for 4*at < len(code) {
		in := m.decode(at)
		specimens = append(specimens, specimen{in, code[4*at:][:4*in.words]})
		at += in.words
	}
	return specimens
}

// TestListings decodes each distinct instruction that ACO has emitted.
func TestListings(t *testing.T) {
	chip := isa.Chips[slices.IndexFunc(isa.Chips, func(c *isa.Chip) bool { return c.Name == *listedChip })]
	folder := *listings
	if folder == "" {
		folder = testenv.Shared(t, "results/listings")
	}
	files, err := filepath.Glob(filepath.Join(folder, "*.s"))
	if err != nil {
		t.Fatal(err)
	}
	var distinct []specimen
	total, seen := 0, map[string]bool{}
	for _, file := range files {
		listing, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range decodeAll(t, chip, codeOf(listing)) {
			if !seen[string(s.code)] {
				distinct = append(distinct, s)
			}
			seen[string(s.code)] = true
			total++
		}
	}
	if total == 0 {
		t.Fatalf("%s has no instructions", folder)
	}
	readable := slices.DeleteFunc(distinct, specimen.isBeyondLLVM)
	t.Logf("%d instructions, %d distinct encodings, %d that LLVM cannot read", total, len(seen), len(seen)-len(readable))
	// A listing does not state its wave size, so an instruction is read in each that fits.
	checkDecoding(t, chip, 32, readable)
	checkDecoding(t, chip, 64, slices.DeleteFunc(readable, specimen.needsWave32))
}

// isBeyondLLVM reports whether LLVM cannot read an instruction. It has no name for the
// result of a scalar load that runs from the SGPRs on into VCC. LLVM 15 lacks two opcodes.
// LLVM 19 lacks two others, and the upper halves of opcodes that have a short form.
func (s specimen) isBeyondLLVM() bool {
	switch {
	case !s.isRDNA3() && s.op.Has(isa.Typed) && s.op.Has(isa.Upper),
		s.op == isa.VMovB16 || s.op == isa.VSwapB16,
		s.isRDNA3() && s.op.Format <= isa.VOPC && s.opSel != 0:
		return true
	}
	return s.op.Format == isa.SMEM && s.dst < int(isa.VCC) && s.dst+s.op.Bytes/4 > int(isa.VCC)
}

// needsWave32 reports whether an instruction is dual, or has a lane mask in a register
// that cannot start a pair.
func (s specimen) needsWave32() bool {
	isOdd := func(code int) bool { return code%2 == 1 && code < int(isa.M0) }
	return s.op == isa.VDual || s.op.Dst == isa.Mask && isOdd(s.dst) || s.op.Has(isa.Carries) && isOdd(s.carryDst) || s.types[2] == isa.Mask && isOdd(s.src[2])
}

// withoutOpSel are the opcodes whose op_sel LLVM does not print.
var withoutOpSel = regexp.MustCompile(`^v_(mul_lo|min|max|lshlrev|lshrrev|ashrrev)_[biu]16$`)

// checkDecoding compares how we and LLVM read some instructions. If LLVM gives one
// another length, it finds none or several in our bytes.
func checkDecoding(t *testing.T, chip *isa.Chip, waveSize int, specimens []specimen) {
	t.Helper()
	var pieces [][]byte
	for _, s := range specimens {
		pieces = append(pieces, s.code)
	}
	for i, want := range testcorpus.Disassemble(t, chip, waveSize, pieces) {
		in := *specimens[i].instruction
		in.waveSize = waveSize
		if in.opSel != 0 && withoutOpSel.MatchString(in.op.Name) {
			in.opSel = 0
		}
		if got := in.String(); !slices.Equal(want, []string{got}) {
			t.Errorf("%x in wave%d is %q to us, and %q to LLVM", pieces[i], waveSize, got, want)
		}
	}
}
