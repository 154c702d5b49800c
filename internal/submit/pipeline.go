// Package submit binds resources to a pipeline, and submits one draw or dispatch of it.
// A device that executes gives back the buffers. RADV on [amdgpu]'s kernel gives back
// what it would have told the hardware.
//
// It uses Vulkan alone, and knows nothing of a driver's insides.
package submit

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/internal/dispatch"
	"github.com/shaderstat/shaderstat/internal/vk"
)

// A Pipeline is the last object of a replay. It is valid for as long as that is.
type Pipeline struct {
	// Listener is needed by [Pipeline.Record].
	Listener dispatch.Listener

	device    *vk.Device
	handle    uintptr
	isCompute bool
	layout    uintptr
	sets      []*setLayout // nil for one that no layout names
	pushes    []pushRange
	state     drawState

	latest *job
}

type pushRange struct {
	Stages uint32 `json:"stageFlags"`
	Offset uint32 `json:"offset"`
	Size   uint32 `json:"size"`
}

type pipelineLayout struct {
	Flags  uint32      `json:"flags"`
	Sets   []string    `json:"setLayouts"`
	Pushes []pushRange `json:"pushConstantRanges"`
}

// New returns the pipeline that a replay has just made. Call Close before destroying that.
func New(d *vk.Device, replay *vk.Replay) (*Pipeline, error) {
	last := replay.Recorded[len(replay.Recorded)-1]
	p := &Pipeline{device: d, handle: last.Handle, isCompute: last.Kind == "computePipelines"}
	sets := map[string]*setLayout{}
	var merged pipelineLayout
	for _, o := range replay.Recorded {
		var err error
		switch o.Kind {
		case "setLayouts":
			sets[o.Hash] = &setLayout{handle: o.Handle}
			err = json.Unmarshal(o.Data, sets[o.Hash])
		case "pipelineLayouts":
			err = merged.add(o.Data, sets)
		case "graphicsPipelines":
			err = p.state.add(o.Data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", o.Kind, err)
		}
	}
	for _, hash := range merged.Sets {
		p.sets = append(p.sets, sets[hash])
	}
	p.pushes = merged.Pushes
	text, err := json.Marshal(merged)
	if err != nil {
		return nil, err
	}
	p.layout, err = replay.Create("pipelineLayouts", "merged", text)
	return p, err
}

// add merges a layout into l. That of a library may leave out sets that another has.
func (l *pipelineLayout) add(text []byte, sets map[string]*setLayout) error {
	var other pipelineLayout
	if err := json.Unmarshal(text, &other); err != nil {
		return err
	}
	l.Flags |= other.Flags
	for i, hash := range other.Sets {
		if i == len(l.Sets) {
			l.Sets = append(l.Sets, hash)
		}
		if set := sets[hash]; set != nil && len(set.Bindings) > 0 {
			l.Sets[i] = hash
		}
	}
	if len(other.Pushes) > 0 {
		l.Pushes = other.Pushes
	}
	return nil
}

// Close destroys what the latest work needed.
func (p *Pipeline) Close() {
	if p.latest != nil {
		p.latest.Destroy()
		p.latest = nil
	}
}

// Run implements [dispatch.Runner], for a compute pipeline.
func (p *Pipeline) Run(w *dispatch.Work) error {
	j := p.start(w)
	j.executes = true
	j.checkRanges()
	j.place()
	contents := j.mapped()
	for i, r := range w.Resources {
		if j.err == nil && !r.Null {
			region := contents[j.offsets[i]:][:r.Bytes]
			clear(region[copy(region, r.Data):])
		}
	}
	j.submit()
	for i, r := range w.Resources {
		if j.err == nil && r.Storage && !r.Null {
			w.Resources[i].Data = contents[j.offsets[i]:][:r.Bytes]
		}
	}
	return j.err
}

// Record implements [dispatch.Recorder].
func (p *Pipeline) Record(w *dispatch.Work) (*dispatch.Submission, error) {
	j := p.start(w)
	j.place()
	p.Listener.Submitted()
	j.submit()
	if j.err != nil {
		return nil, j.err
	}
	s := &dispatch.Submission{Commands: p.Listener.Submitted(), Memory: p.Listener}
	for i := range w.Resources {
		s.Places = append(s.Places, dispatch.Span{Address: (j.address + j.offsets[i]) & dispatch.AddressMask, Bytes: j.sizes[i]})
	}
	return s, nil
}

func (p *Pipeline) start(w *dispatch.Work) *job {
	p.Close()
	p.latest = &job{Replay: vk.NewReplay(p.device, 0), pipeline: p, device: p.device, work: w}
	return p.latest
}

// pushConstants gives each range its part of the work's, or zeros.
func (j *job) pushConstants() {
	// Where ranges overlap, a command must name the stages of them all.
	var edges []uint32
	for _, r := range j.pipeline.pushes {
		edges = append(edges, r.Offset, r.Offset+r.Size)
	}
	slices.Sort(edges)
	for i := 1; i < len(edges); i++ {
		start, end, stages := edges[i-1], edges[i], uint32(0)
		for _, r := range j.pipeline.pushes {
			if r.Offset <= start && end <= r.Offset+r.Size {
				stages |= r.Stages
			}
		}
		if stages == 0 || start == end {
			continue
		}
		data := j.Block(int(end - start))
		copy(data, j.work.Push[min(int(start), len(j.work.Push)):])
		j.command("vkCmdPushConstants", j.pipeline.layout, uintptr(stages), uintptr(start), uintptr(end-start), data.Address())
	}
}
