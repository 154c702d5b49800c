// Package emu runs RDNA2 and RDNA3 machine code from its bytes, a wave at a time.
//
// It is stricter than the hardware. It is an error to touch a register before a
// wait has drained the instruction that is still using it, to compute with a
// register that was never written, and to use anything but a whole, genuine
// descriptor. On RDNA3 it is one to leave a hazard unguarded. Moves and spills may carry an unwritten value along.
//
// Of our back end it knows only the opcode table and the launch state in
// package isa. Of RADV it knows nothing but what that submits: see [Driver].
// Arithmetic has the results that the IR's operation table gives.
package emu

import (
	"fmt"
	"hash"
	"hash/fnv"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
)

// A Machine runs one binary, any number of times but not concurrently.
type Machine struct {
	// lenient lets code compute with unwritten registers, which hold arbitrary
	// bits. A shader that has undefined values needs that.
	lenient bool

	binary  *isa.Binary
	address uint64 // of the code
	iface   *ir.Interface
	opcodes map[opcodeKey]*isa.Op
	decoded []*instruction // by word, once reached
	code    *device.Memory // for reads of constant data
	spare   []*wave
}

// New returns a machine for a binary. Of the shader that it was made from, it
// looks at the interface, and at whether any value is undefined.
func New(binary *isa.Binary, shader *ir.Shader) *Machine {
	m := newMachine(binary, &shader.Interface, codeAddress)
	for v := range shader.Values() {
		m.lenient = m.lenient || v.IsUndef() && len(v.Uses) > 0
	}
	return m
}

func newMachine(binary *isa.Binary, iface *ir.Interface, address uint64) *Machine {
	return &Machine{binary: binary, address: address, iface: iface, opcodes: opcodesOf(binary.Chip), decoded: make([]*instruction, binary.CodeSize/4)}
}

// Reached reports whether any run has executed the instruction at a byte offset.
func (m *Machine) Reached(offset int) bool { return m.decoded[offset/4] != nil }

// Fingerprints returns a hash of the constant data and the instructions that some run
// has executed with an active lane, and one of the other instructions. The first is
// blind to the distances of branches.
func (m *Machine) Fingerprints() (executed, skipped uint64) {
	hashes := [2]hash.Hash64{fnv.New64a(), fnv.New64a()}
	for at := 0; at < len(m.decoded); {
		in, code := m.decoded[at], m.binary.Code[4*at:]
		switch {
		case in == nil || !in.hadLanes:
			hashes[1].Write(code[:4])
			at++
			continue
		case in.op.Format == isa.SOPP && in.op.Class == isa.ClassBranch:
			hashes[0].Write(code[2:4])
		default:
			hashes[0].Write(code[:4*in.words])
		}
		at += in.words
	}
	hashes[0].Write(m.binary.Code[m.binary.CodeSize:])
	return hashes[0].Sum64(), hashes[1].Sum64()
}

// A run is one dispatch.
type run struct {
	*Machine
	host    host
	world   *device.World
	watch   *watch // or nil
	steps   int    // that are left
	handles []handle
	shared  *sharedMemory
}

// A violation is raised as a panic when code does what it must not.
type violation string

// An unmodelled is raised as a panic when code does what the hardware may allow, but
// the emulator cannot follow.
type unmodelled string

// Run executes the waves of a world, and leaves their writes in it. After
// stepLimit instructions it returns [device.ErrStepLimit].
func (m *Machine) Run(world *device.World, stepLimit int) (*device.Result, error) {
	r := &run{Machine: m, host: ownHost{}, world: world, steps: stepLimit}
	return r.execute()
}

func (r *run) execute() (_ *device.Result, err error) {
	defer explain(&err, func() (string, string) { return "a wave", "a wave" })
	m, result := r.Machine, new(device.Result)
	for _, launches := range r.world.Workgroups {
		r.Machine, r.shared = m, newSharedMemory(m.binary.LDSBytes)
		var waves []*wave
		for _, launch := range launches {
			w := r.launch(launch)
			waves, result.Waves = append(waves, w), append(result.Waves, w.result)
		}
		for len(waves) > 0 {
			waiting := waves[:0]
			for _, w := range waves {
				if err := w.runToBarrier(); err != nil {
					return nil, err
				} else if w.ended {
					m.spare = append(m.spare, w)
				} else {
					waiting = append(waiting, w)
				}
			}
			waves = waiting
		}
	}
	return result, nil
}

// explain turns the panic of an instruction, or of a launch, into an error.
func explain(err *error, where func() (exactly, briefly string)) {
	switch cause := recover().(type) {
	case nil:
	case violation:
		exactly, _ := where()
		*err = fmt.Errorf("%s %s", exactly, cause)
	case unmodelled:
		_, briefly := where()
		*err = &device.Unmodelled{What: fmt.Sprintf("%s %s", briefly, cause)}
	default:
		panic(cause)
	}
}

func (w *wave) runToBarrier() (err error) {
	var in *instruction
	defer explain(&err, func() (string, string) {
		if in == nil {
			return fmt.Sprintf("the code at %#x", 4*w.pc), "an instruction"
		}
		return in.locate(), in.op.Name
	})
	for !w.ended {
		w.steps--
		if w.steps < 0 {
			return device.ErrStepLimit
		}
		in = nil
		if w.pc < 0 || w.pc >= len(w.decoded) {
			panic(violation("is outside the program"))
		}
		if w.decoded[w.pc] == nil {
			w.decoded[w.pc] = w.decode(w.pc)
		}
		in = w.decoded[w.pc]
		in.hadLanes = in.hadLanes || w.exec() != 0
		w.pc += in.words
		if in.chip.ExposedHazards {
			w.hazards.step(in)
		}
		w.countStore(in)
		if in.op == isa.SBarrier {
			w.shared.arrive(w)
			break
		}
		if w.watch != nil {
			w.watch.step(w, in)
			continue
		}
		in.execute(w, in)
	}
	return nil
}
