package lower

import (
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// InsertDelays puts an s_delay_alu before each ALU instruction whose operands will not
// be ready. RDNA3 would otherwise stall the ALU, and not turn to another wave.
//
//	v_mul_f32 v0, v1, v2        v_mul_f32 v0, v1, v2
//	v_add_f32 v0, v0, v3   =>   s_delay_alu instid0(VALU_DEP_1)
//	                            v_add_f32 v0, v0, v3
//
// It follows the code as it lies, since a branch that is taken outlasts any result.
func InsertDelays(p *mir.Program) {
	if !p.Target.Has(isa.SDelayAlu) {
		return
	}
	d := delayer{Program: p}
	for _, b := range p.Blocks {
		d.out, d.open = make([]*mir.Instr, 0, len(b.Instrs)+len(b.Instrs)/4), -1
		for _, in := range b.Instrs {
			d.emit(d.causes(in))
			d.issue(in)
		}
		b.Instrs = d.out
	}
}

// scc stands for SCC among the registers, by its source code.
const scc isa.Reg = 253

// A result is what an ALU has last written to a register.
type result struct {
	producer *isa.Op
	ready    int32
	// number counts the vector instructions up to its own, or the transcendental ones.
	number int32
}

type delayer struct {
	*mir.Program
	results                  [isa.NumRegs]result
	now, vectorsDone         int32
	vectors, transcendentals int32
	out                      []*mir.Instr
	open                     int // the index of a delay that has room for a second cause, or -1
}

// A stall has the distance of each cause that keeps an instruction waiting, or zero.
type stall struct{ transcendental, vector, scalar int32 }

// causes returns why an instruction would stall, and passes that time.
func (d *delayer) causes(in *mir.Instr) (s stall) {
	if drains(in, isa.VectorResults) || in.Op == isa.LdsParamLoad && in.Unwritten == 0 {
		d.now = max(d.now, d.vectorsDone)
	}
	if !in.Op.Format.IsVALU() && in.Op.Class != isa.ClassSALU {
		return s
	}
	until := d.now
	for r := range in.Reads {
		until = max(until, d.note(&s, in, r))
	}
	if in.Op.Has(isa.ReadsSCC) {
		until = max(until, d.note(&s, in, scc))
	}
	d.now = until
	return s
}

// note adds to a stall the reading of a register, and returns when that can be.
func (d *delayer) note(s *stall, in *mir.Instr, r isa.Reg) (ready int32) {
	nearer := func(old, distance, limit int32) int32 {
		if distance > limit || old != 0 && old < distance {
			return old
		}
		return distance
	}
	switch res := &d.results[r]; {
	case res.ready <= d.now:
	case res.producer.Class == isa.ClassSALU:
		s.scalar = max(s.scalar, min(res.ready-d.now, isa.MaxScalarDelay))
	case in.Op.Class == isa.ClassSALU:
		// The scalar unit waits for the vector unit by itself.
	case res.producer.Dst == isa.Mask && selects(in):
		return d.now // a mask is forwarded at once
	case res.producer.IsTranscendental():
		s.transcendental = nearer(s.transcendental, d.transcendentals-res.number+1, isa.MaxTranscendentalDelay)
	default:
		s.vector = nearer(s.vector, d.vectors-res.number+1, isa.MaxVectorDelay)
	}
	return d.results[r].ready
}

func selects(in *mir.Instr) bool {
	return in.Op == isa.VCndmaskB32 || in.Halves != nil && (selects(in.Halves[0]) || selects(in.Halves[1]))
}

// emit states the causes of the next instruction's stall, of which there is room for two.
func (d *delayer) emit(s stall) {
	var room [3]isa.Delay
	causes := room[:0]
	add := func(kind isa.Delay, distance int32) {
		if distance != 0 {
			causes = append(causes, kind+isa.Delay(distance))
		}
	}
	add(isa.DelayTranscendental, s.transcendental)
	add(isa.DelayVector, s.vector)
	add(isa.DelayScalar, s.scalar)
	switch skip := len(d.out) - d.open - 1; {
	case len(causes) == 0:
	case len(causes) > 1:
		d.add(causes[0].Then(0, causes[1]))
		d.open = -1
	case d.open >= 0 && skip <= isa.MaxDelaySkip:
		earlier := d.out[d.open]
		earlier.Imm, d.open = int32(isa.Delay(earlier.Imm).Then(skip, causes[0])), -1
	default:
		d.open = len(d.out)
		d.add(causes[0])
	}
}

func (d *delayer) add(delay isa.Delay) {
	in := d.NewInstr(isa.SDelayAlu, nil)
	in.Imm, d.out = int32(delay), append(d.out, in)
}

func (d *delayer) issue(in *mir.Instr) {
	d.out = append(d.out, in)
	cost := &d.Target.Costs[in.Op.Class]
	res := result{producer: in.Op, ready: d.now + int32(cost.Latency)}
	d.now += int32(d.Passes(in) * max(cost.Busy[isa.UnitVALU], cost.Busy[isa.UnitBranch], 1))
	switch {
	case in.Op.Format.IsVALU():
		d.vectors++
		res.number, d.vectorsDone = d.vectors, max(d.vectorsDone, res.ready)
		if in.Op.IsTranscendental() {
			d.transcendentals++
			res.number = d.transcendentals
		}
	case in.Op == isa.SBranch || in.Op == isa.SEndpgm:
		d.now = max(d.now, d.vectorsDone)
		return
	case in.Op.Class != isa.ClassSALU:
		res.ready = 0 // a wait has seen to it
	}
	for r := range in.Writes {
		d.results[r] = res
	}
	if in.Op.Has(isa.WritesSCC) {
		d.results[scc] = res
	}
}
