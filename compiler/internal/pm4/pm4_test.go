package pm4

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/internal/dispatch"
)

type memory map[uint64][]uint32

func (m memory) Read(address, bytes uint64) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, m[address])
	return data[:min(bytes, uint64(len(data)))]
}

func packet(opcode uint32, body ...uint32) []uint32 {
	return append([]uint32{3<<30 | uint32(len(body)-1)<<16 | opcode<<8}, body...)
}

func read(m memory, addresses ...uint64) (State, error) {
	submission := &dispatch.Submission{Memory: m}
	for _, address := range addresses {
		submission.Commands = append(submission.Commands, dispatch.Span{Address: address, Bytes: 1 << 10})
	}
	return Read(submission)
}

func TestStateIsThatOfTheFirstDispatch(t *testing.T) {
	const setShader, loneNop, userData, resources2, wave32 = 0x76, 0xffff1000, 0x240, 0x213, 1 << 15
	s, err := read(memory{
		0x100: slices.Concat([]uint32{loneNop}, packet(setShader, userData, 1, 2, 3)),
		0x200: slices.Concat(packet(nop, setShader), packet(setShader, resources2, 2<<1), packet(indirectBuffer, 0x300, 0, 64)),
		0x300: slices.Concat(packet(setShader, userData+1, 7), packet(dispatchDirect, 1, 1, 1, wave32), packet(setShader, userData, 9)),
	}, 0x100, 0x200)
	if got := s.UserData(Compute); err != nil || !slices.Equal(got, []uint32{1, 7}) || s.WaveSize(Compute) != 32 {
		t.Errorf("got user data %v in waves of %d, and %v", got, s.WaveSize(Compute), err)
	}
}

func TestEndlessChainIsAnError(t *testing.T) {
	if _, err := read(memory{0x100: packet(indirectBuffer, 0x100, 0, 4)}, 0x100); err == nil {
		t.Error("a submission with no dispatch was read")
	}
}
