package emu

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/isa"
	"github.com/shaderstat/shaderstat/compiler/internal/pm4"
	"github.com/shaderstat/shaderstat/internal/dispatch"
)

// A Driver runs one stage of a pipeline as the hardware would, from what RADV submits.
//
// The code, the registers of a new wave, the descriptors and the push constants are all
// read from there. A descriptor's address says which resource it is of, and the
// contents of that are the world's.
type Driver struct {
	iface *ir.Interface
	// programs has the stage's code by address: with a prolog or an epilog, in two parts.
	programs map[uint64]*Machine
	// largest is the part that is the shader itself.
	largest *Machine
}

// NewDriver returns one for the stage that has an interface.
func NewDriver(iface *ir.Interface) *Driver {
	return &Driver{iface: iface, programs: map[uint64]*Machine{}}
}

// Fingerprints is as [Machine.Fingerprints].
func (d *Driver) Fingerprints() (executed, skipped uint64) {
	if d.largest == nil {
		return 0, 0
	}
	return d.largest.Fingerprints()
}

// A Job is work that a driver has submitted.
type Job struct {
	chip       *isa.Chip
	work       *dispatch.Work
	submission *dispatch.Submission
	state      pm4.State
	memory     *device.Memory // the driver's own
}

// NewJob reads a submission. Its error is a [*device.Unmodelled].
func NewJob(chip *isa.Chip, work *dispatch.Work, submission *dispatch.Submission) (*Job, error) {
	state, err := pm4.Read(submission)
	if err != nil {
		return nil, &device.Unmodelled{What: err.Error()}
	}
	return &Job{chip, work, submission, state, driverMemory(submission.Memory)}, nil
}

// A Task is a run of one stage of a job.
type Task struct {
	*Job
	World     *device.World
	StepLimit int
	// A fragment shader's primitives are these triangles of some vertices.
	Vertices  *Vertices
	Triangles []int
}

// An Outcome is what a task gave, besides its writes to the world.
type Outcome struct {
	device.Result
	Vertices *Vertices // of a vertex shader
}

// A driverHost is the host of one task.
type driverHost struct {
	Task
	driver  *Driver
	stage   pm4.Stage
	outcome Outcome
	// exportedLast says that the export has been made which is marked as the last.
	exportedLast bool
	primitives   *lanes // as an NGG shader exports them
}

// Run fails as [Machine.Run] does, or with a [*device.Unmodelled].
func (d *Driver) Run(t Task) (*Outcome, error) { return d.run(t, nil) }

// Blame runs a task, and describes the instruction that last wrote a result.
func (d *Driver) Blame(t Task, s Suspect) string {
	w := &watch{Suspect: s, writers: map[*wave]*writers{}}
	_, err := d.run(t, w)
	if err != nil || w.culprit == nil {
		return ""
	}
	return w.culprit.locate()
}

func (d *Driver) run(t Task, watch *watch) (*Outcome, error) {
	h := &driverHost{Task: t, driver: d}
	err := h.chooseStage()
	if err != nil {
		return nil, &device.Unmodelled{What: err.Error()}
	}
	r := &run{Machine: h.program(t.state.Address(h.stage)), host: h, world: t.World, steps: t.StepLimit, watch: watch}
	result, err := r.execute()
	if err != nil {
		return nil, err
	}
	h.outcome.Result = *result
	if d.iface.Stage == ir.Vertex {
		err = h.assemble()
	}
	return &h.outcome, err
}

func (h *driverHost) chooseStage() error {
	const tessellation, geometry, primitiveGeneration = 2, 5, 13
	switch stage := h.driver.iface.Stage; {
	case stage == ir.Compute:
		h.stage = pm4.Compute
	case stage == ir.Fragment:
		h.stage = pm4.Fragment
	case h.state.Bit(pm4.StagesEnabled, tessellation) || h.state.Bit(pm4.StagesEnabled, geometry):
		return errors.New("the vertex shader is merged with a later stage")
	case h.state.Bit(pm4.StagesEnabled, primitiveGeneration):
		h.stage = pm4.NGG
	default:
		h.stage = pm4.Vertex
	}
	if size := h.state.WaveSize(h.stage); size != h.driver.iface.WaveSize {
		return fmt.Errorf("the driver launches waves of %d, and reports %d", size, h.driver.iface.WaveSize)
	}
	if _, hasCode := h.state[h.stage.Program]; !hasCode {
		return errors.New("the driver launches no code for the stage")
	}
	return nil
}

// program returns the code at an address.
func (h *driverHost) program(address uint64) *Machine {
	d := h.driver
	if d.programs[address] != nil {
		return d.programs[address]
	}
	code := readCode(h.submission.Memory, address)
	binary := &isa.Binary{
		Chip: h.chip, Code: code, CodeSize: len(code), WaveSize: h.state.WaveSize(h.stage),
		LDSBytes: h.chip.AllocatedLDS(h.state.LDSBytes(h.stage)), ScratchBytes: h.state.ScratchBytes(h.stage, h.chip.ScratchGranule),
	}
	binary.VGPRs, binary.SharedVGPRs = h.state.VGPRs(h.stage)
	m := newMachine(binary, d.iface, address)
	m.lenient = true
	d.programs[address] = m
	if d.largest == nil || len(code) > d.largest.binary.CodeSize {
		d.largest = m
	}
	return m
}

// readCode reads up to the padding of s_code_end, which the hardware needs after any code.
func readCode(memory dispatch.Memory, address uint64) []byte {
	padding := bytes.Repeat([]byte{0x00, 0x00, 0x9f, 0xbf}, 4)
	for size := uint64(16 << 10); ; size *= 8 {
		code, _, found := bytes.Cut(memory.Read(address, size), padding)
		if found || uint64(len(code)) < size {
			return code[:len(code)&^3]
		}
	}
}

func (h *driverHost) jump(w *wave, address uint64) {
	address &= dispatch.AddressMask
	if address-w.address >= uint64(w.binary.CodeSize) {
		w.Machine = h.program(address)
	}
	w.pc = int(address-w.address) / 4
}

func (h *driverHost) end(w *wave) {
	if !h.exportedLast && h.stage != pm4.NGG && (h.stage == pm4.Vertex || w.issued[exports] > 0) {
		panic(violation("ends the wave before an export has said that it is the last"))
	}
	w.ended = true
}
