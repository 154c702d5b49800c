package emu

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/testcorpus"
	"github.com/x448/float16"
)

// A vector is a line of testdata/vectors.txt, whose head gives the syntax.
type vector struct {
	line, code  string
	given, want []string
}

var (
	braces         = regexp.MustCompile(`\{[^}]*\}`)
	encodingSuffix = regexp.MustCompile(`(_e64|_dpp|_sdwa)+$`)
	// RDNA3 has an address's fifth word and the later ones in adjacent registers.
	addressTail = regexp.MustCompile(`v11, v12, (?:v\d+, )*v(\d+)\]`)
	rawWords    = regexp.MustCompile(`\w+ \.long`)
)

func expand(line string) (lines []string) {
	choices := braces.FindString(line)
	if choices == "" {
		return []string{line}
	}
	for choice := range strings.SplitSeq(strings.Trim(choices, "{}"), ",") {
		lines = append(lines, expand(strings.Replace(line, choices, choice, 1))...)
	}
	return lines
}

// opNamed returns nil if the chip lacks the opcode.
func opNamed(chip *isa.Chip, code string) *isa.Op {
	name := strings.FieldsFunc(code, func(r rune) bool { return r == ' ' || r == ';' })[0]
	name = encodingSuffix.ReplaceAllString(name, "")
	if strings.HasPrefix(name, "v_dual_") && chip.Has(isa.VDual) {
		return isa.VDual
	}
	// The two generations each have a v_interp_p2_f32.
	at := slices.IndexFunc(isa.All, func(op *isa.Op) bool { return chip.Has(op) && (op.Name == name || chip.Mnemonic(op) == name) })
	if at < 0 {
		return nil
	}
	return isa.All[at]
}

func parseVector(chip *isa.Chip, line string) vector {
	before, after, _ := strings.Cut(line, "=>")
	v := vector{line: line, want: strings.Fields(after)}
	if code, given, isCode := strings.Cut(before, " | "); isCode {
		v.code, v.given = code, strings.Fields(given)
		return v
	}
	op := opNamed(chip, line)
	v.given = strings.Fields(before)[1:]
	var operands []string
	if op.Dst != isa.None {
		operands = append(operands, assign(op, op.Dst, 0, &v.want[0]))
	}
	for i, t := range op.Src {
		operands = append(operands, assign(op, t, 2+2*i, &v.given[i]))
	}
	v.code = chip.Mnemonic(op) + " " + strings.Join(operands, ", ")
	return v
}

// assign turns a number into the state of the registers that it returns.
func assign(op *isa.Op, t isa.Type, first int, number *string) string {
	bank, size := "s", uint8(32*t.Dwords(64))
	if op.Format.IsVALU() && t != isa.Mask {
		bank = "v"
	}
	if isHalf(t) {
		size = 16
	}
	bits := parseNumber(*number, size)
	*number = fmt.Sprintf("%s%d=%d", bank, first, uint32(bits))
	if size <= 32 {
		return fmt.Sprint(bank, first)
	}
	*number += fmt.Sprint(",", bits>>32)
	return fmt.Sprintf("%s[%d:%d]", bank, first, first+1)
}

func parseNumber(text string, size uint8) uint64 {
	if n, isInteger := new(big.Int).SetString(text, 0); isInteger {
		return n.And(n, new(big.Int).SetUint64(ir.Ones(size))).Uint64()
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(err)
	}
	return map[uint8]uint64{
		16: uint64(float16.Fromfloat32(float32(f)).Bits()), 32: uint64(math.Float32bits(float32(f))), 64: math.Float64bits(f),
	}[size]
}

// readVectors returns those of testdata/vectors.txt that are for a chip.
func readVectors(t *testing.T, chip *isa.Chip) (vectors []vector) {
	text, err := os.ReadFile("testdata/vectors.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range regexp.MustCompile(`(?m)^[^#\n].*$`).FindAllString(string(text), -1) {
		line = strings.TrimPrefix(line, chip.Name+": ")
		if strings.HasPrefix(line, "navi") {
			continue
		}
		if chip.Generation == isa.GFX11 {
			line = addressTail.ReplaceAllString(line, "v11, v[12:$1]]")
		}
		for _, line := range expand(line) {
			code, _, _ := strings.Cut(line, " | ")
			lacksOne := slices.ContainsFunc(strings.Split(code, ";"), func(code string) bool { return opNamed(chip, code) == nil })
			if !lacksOne && (chip.SDWA || !strings.Contains(code, "_sdwa")) {
				vectors = append(vectors, parseVector(chip, line))
			}
		}
	}
	return vectors
}

func TestVectors(t *testing.T) {
	for _, chip := range isa.Chips {
		t.Run(chip.Name, func(t *testing.T) {
			bySize, tried := map[int][]vector{}, map[*isa.Op]bool{}
			for _, v := range readVectors(t, chip) {
				waveSize := 64
				if opNamed(chip, v.code) == isa.VDual {
					waveSize = 32
				}
				bySize[waveSize] = append(bySize[waveSize], v)
				for code := range strings.SplitSeq(v.code, ";") {
					tried[opNamed(chip, code)] = true
				}
			}
			for waveSize, vectors := range bySize {
				tryVectors(t, chip, waveSize, vectors)
			}
			for _, op := range isa.All {
				if chip.Has(op) && !tried[op] {
					t.Errorf("%s has no vector", op.Name)
				}
			}
		})
	}
}

func tryVectors(t *testing.T, chip *isa.Chip, waveSize int, vectors []vector) {
	s, err := ir.Parse(surroundings)
	if err != nil {
		t.Fatal(err)
	}
	var programs []testcorpus.Assembly
	for _, v := range vectors {
		listing := strings.ReplaceAll(rawWords.ReplaceAllString(v.code, ".long"), ";", "\n")
		programs = append(programs, testcorpus.Assembly{Listing: listing + "\ns_endpgm\n"})
	}
	var specimens []specimen
	for i, code := range testcorpus.Assemble(t, chip, waveSize, programs) {
		v := vectors[i]
		if v.want[0] != "fault=bank" {
			specimens = append(specimens, decodeAll(t, chip, code)...)
		}
		if err := newBench(chip, s, code, opNamed(chip, v.code)).try(v); err != nil {
			t.Errorf("%s: %v", v.line, err)
		}
	}
	checkDecoding(t, chip, waveSize, slices.DeleteFunc(specimens, specimen.isBeyondLLVM))
}
