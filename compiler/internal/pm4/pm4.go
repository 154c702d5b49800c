// Package pm4 reads the packets that a driver gives an AMD GPU's command processor, and
// tells what the registers hold when the first draw or dispatch starts.
//
// That is all that the hardware knows of a shader: where its code is, and what its
// registers start with. So nothing here depends on the version of the driver.
package pm4

import (
	"encoding/binary"
	"errors"

	"github.com/shaderstat/shaderstat/internal/dispatch"
)

// A Register is known by its address.
type Register uint32

// State has the registers that have been written. The others are zero.
type State map[Register]uint32

// Bits returns bits high down to low of a register.
func (s State) Bits(r Register, high, low int) int { return int(s[r] >> low & (1<<(high-low+1) - 1)) }

// Bit returns one bit of a register.
func (s State) Bit(r Register, n int) bool { return s[r]>>n&1 != 0 }

// The opcodes of packets.
const (
	nop            = 0x10
	dispatchDirect = 0x15
	drawAuto       = 0x2d
	indirectBuffer = 0x3f
	changeContext  = 0x51
)

const contextRegisters = 0x28000

// banks gives, for each packet that writes registers, the one from which it counts.
var banks = map[uint32]Register{0x69: contextRegisters, 0x76: 0xb000, 0x9b: 0xb000, 0x79: 0x30000, 0x7a: 0x30000}

// pairBanks is the like for RDNA3's packets that name each register, and packedBanks
// for those that name two in a word.
var (
	pairBanks   = map[uint32]Register{0xb8: contextRegisters, 0xba: 0xb000}
	packedBanks = map[uint32]Register{0xb9: contextRegisters, 0xbb: 0xb000, 0xbd: 0xb000}
)

// maxDepth bounds a chain of buffers.
const maxDepth = 64

// Read returns the state at the first draw or dispatch of a submission.
func Read(submission *dispatch.Submission) (State, error) {
	s := State{}
	for _, buffer := range submission.Commands {
		if s.run(submission.Memory, buffer, 0) {
			return s, nil
		}
	}
	return nil, errors.New("the driver submitted no draw or dispatch that is known")
}

// run reports whether it reached a draw or a dispatch.
func (s State) run(memory dispatch.Memory, buffer dispatch.Span, depth int) bool {
	data := memory.Read(buffer.Address, buffer.Bytes)
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	for len(words) > 0 && depth < maxDepth {
		const hasOpcode, alone = 3, 0x3fff
		kind, count, opcode := words[0]>>30, int(words[0]>>16&0x3fff), words[0]>>8&0xff
		if kind != hasOpcode || opcode == nop && count == alone || count+2 > len(words) {
			words = words[1:]
			continue
		}
		body := words[1 : count+2]
		words = words[count+2:]
		switch {
		case opcode == drawAuto:
			return true
		case opcode == dispatchDirect && len(body) == 4:
			s[DispatchInitiator] = body[3]
			return true
		case opcode == indirectBuffer && len(body) == 3:
			next := dispatch.Span{Address: uint64(body[1])<<32 | uint64(body[0]), Bytes: 4 * uint64(body[2]&0xfffff)}
			if s.run(memory, next, depth+1) {
				return true
			}
		case opcode == changeContext && len(body) == 3:
			r := contextRegisters + 4*Register(body[0]&0xffff)
			s[r] = s[r]&^body[1] | body[2]&body[1]
		default:
			s.write(opcode, body)
		}
	}
	return false
}

// write follows a packet, if it is one that sets registers.
func (s State) write(opcode uint32, body []uint32) {
	set := func(bank Register, number, value uint32) { s[bank+4*Register(number&0xffff)] = value }
	switch {
	case banks[opcode] != 0:
		for i, value := range body[1:] {
			set(banks[opcode], body[0]+uint32(i), value)
		}
	case pairBanks[opcode] != 0:
		for ; len(body) >= 2; body = body[2:] {
			set(pairBanks[opcode], body[0], body[1])
		}
	case packedBanks[opcode] != 0:
		for body = body[1:]; len(body) >= 3; body = body[3:] {
			set(packedBanks[opcode], body[0], body[1])
			set(packedBanks[opcode], body[0]>>16, body[2])
		}
	}
}
