package testcorpus

import (
	"slices"
	"strings"
	"testing"

	"github.com/shaderstat/shaderstat/internal/spv"
)

func read(t testing.TB, code []byte) spv.Binary {
	t.Helper()
	b, err := spv.Read(code)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// Stripped returns a module without its lines, texts and names.
func Stripped(t testing.TB, code []byte) []byte {
	t.Helper()
	b := read(t, code)
	stripped, nonSemantic := b.Header(), map[uint32]bool{}
	for in := range b.Instructions {
		switch in.Op {
		case spv.OpLine, spv.OpNoLine, spv.OpSource, spv.OpSourceContinued, spv.OpName, spv.OpMemberName, spv.OpString:
			continue
		case spv.OpExtInstImport:
			name, _, _ := in.Text(0)
			nonSemantic[in.Result] = strings.HasPrefix(name, "NonSemantic.")
		case spv.OpExtInst, spv.OpExtInstWithForwardRefsKHR:
			if nonSemantic[in.At(0)] {
				continue
			}
		}
		stripped = stripped.Append(in)
	}
	return stripped.Bytes()
}

// Numbered returns a module in which each instruction of a function has a line of its
// own, and the opcode on each line.
func Numbered(t testing.TB, code []byte) (numbered []byte, ops []spv.Op) {
	t.Helper()
	b := read(t, Stripped(t, code))
	file, out := b.Bound(), b.Header()
	out[3]++
	ops = []spv.Op{spv.OpNop}
	head := []spv.Op{spv.OpCapability, spv.OpExtension, spv.OpExtInstImport, spv.OpMemoryModel, spv.OpEntryPoint, spv.OpExecutionMode, spv.OpExecutionModeId}
	inHead, inCode := true, false
	for in := range b.Instructions {
		if inHead && !slices.Contains(head, in.Op) {
			inHead = false
			out = out.Append(spv.Instruction{Op: spv.OpString, Result: file, Operands: spv.EncodeText("module")})
		}
		inCode = inCode || in.Op == spv.OpFunction
		// Nothing may stand between a merge instruction and its branch.
		if last := ops[len(ops)-1]; last == spv.OpSelectionMerge || last == spv.OpLoopMerge {
			ops[len(ops)-1] = in.Op
		} else if inCode {
			out = out.Append(spv.Instruction{Op: spv.OpLine, Operands: []uint32{file, uint32(len(ops)), 0}})
			ops = append(ops, in.Op)
		}
		out = out.Append(in)
	}
	return out.Bytes(), ops
}
