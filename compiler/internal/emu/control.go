package emu

import (
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// modeRegister is the hardware register whose lowest byte is FLOAT_MODE.
const modeRegister = 1

// control executes the SOPP format, and all of SOPK but its arithmetic.
func (w *wave) control(in *instruction) {
	if in.op.Class == isa.ClassBranch {
		if w.isTaken(in.op) {
			w.pc += in.imm
		}
		return
	}
	switch in.op {
	case isa.SWaitcnt:
		w.wait(in)
	case isa.SWaitcntVmcnt, isa.SWaitcntExpcnt, isa.SWaitcntLgkmcnt, isa.SWaitcntVscnt:
		w.waitForOne(in)
	case isa.SMovkI32:
		w.setScalar(in.dst, 1, uint64(in.imm))
	case isa.SCmovkI32:
		if w.scc {
			w.setScalar(in.dst, 1, uint64(in.imm))
		}
	case isa.SEndpgm:
		w.section.checkLeft()
		w.host.end(w)
	case isa.SRoundMode:
		w.mode = w.mode&0xf0 | uint8(in.imm)&0xf
	case isa.SDenormMode:
		w.mode = w.mode&0xf | uint8(in.imm)<<4
	case isa.SSetregB32:
		w.setHardwareRegister(bitField(in.imm), uint32(w.scalarValue(in.dst, 1, allLanes)))
	case isa.SSetregImm32B32:
		w.setHardwareRegister(bitField(in.imm), in.literal)
	case isa.SGetregB32:
		w.setScalar(in.dst, 1, uint64(w.hardwareRegister(bitField(in.imm))))
	case isa.SSendmsg:
		w.send(in)
	case isa.SSleep:
		w.section.sleep()
	case isa.SWaitEvent:
		w.section.entered = true
	case isa.SNop, isa.SSetprio, isa.SClause, isa.SInstPrefetch, isa.SWaitcntDepctr, isa.SDelayAlu:
	default:
		w.refuse(in)
	}
}

func (w *wave) send(in *instruction) {
	switch {
	case in.imm == isa.MessageAllocate:
		w.host.allocate(w)
	case in.imm == isa.MessageFreeVGPRs && in.chip.FreesVGPRs:
		if w.lastScratchStore > w.drained[stores] {
			panic(violation("gives up scratch memory that a store has yet to reach"))
		}
		w.hasFreedVGPRs = true
	case in.imm == isa.MessageOrderedDone:
		w.leaveSection()
	default:
		panic(unmodelled("sends a message that is not emulated"))
	}
}

func (w *wave) isTaken(branch *isa.Op) bool {
	switch branch {
	case isa.SCbranchScc0:
		return !w.scc
	case isa.SCbranchScc1:
		return w.scc
	case isa.SCbranchExecz:
		return w.exec() == 0
	case isa.SCbranchExecnz:
		return w.exec() != 0
	case isa.SCbranchVccz:
		return w.vcc() == 0
	case isa.SCbranchVccnz:
		return w.vcc() != 0
	}
	return true
}

// hardwareField splits the constant of s_getreg and s_setreg.
func hardwareField(f bitField) (register, offset, width int) {
	return f.bits(5, 0), f.bits(10, 6), f.bits(15, 11) + 1
}

func (w *wave) setHardwareRegister(field bitField, x uint32) {
	register, offset, width := hardwareField(field)
	switch {
	case register == modeRegister && offset+width <= 8:
		mask := uint8((1<<width - 1) << offset)
		w.mode = w.mode&^mask | uint8(x<<offset)&mask
	case register == isa.PackerRegister && offset == 0 && width == isa.PackerBits:
		w.section.joinPacker(x)
	case (register == isa.FlatScratchLo || register == isa.FlatScratchHi) && offset == 0 && width == 32:
		w.scratchBase[register-isa.FlatScratchLo] = x
	default:
		panic(unmodelled("sets a hardware register that is not emulated"))
	}
}

func (w *wave) hardwareRegister(field bitField) uint32 {
	register, offset, width := hardwareField(field)
	if register != modeRegister || offset+width > 8 {
		panic(unmodelled("reads a hardware register that is not emulated"))
	}
	return uint32(w.mode) >> offset & (1<<width - 1)
}
