package interp

import (
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
)

func (w *wave) sysval(v *ir.Value) {
	values := &w.launch.Sysvals[v.Imm]
	if ir.Sysval(v.Imm).Uniform() {
		w.setAll(v, 0, cell{bits: uint64(values[0][0])})
		return
	}
	for c := range int(v.Type.Comps) {
		cells := w.cells(v, c)
		for lane := range device.Lanes(w.exec) {
			cells[lane] = cell{bits: uint64(values[lane][c])}
		}
	}
}

func (w *wave) input(v *ir.Value) {
	for c := range int(v.Type.Comps) {
		if slot := v.Base + uint32(c); w.program.shader.Stage == ir.Fragment {
			w.fragmentInput(v, slot, w.cells(v, c))
		} else {
			w.vertexInput(slot, w.cells(v, c))
		}
	}
}

func (w *wave) vertexInput(slot uint32, cells *[device.MaxLanes]cell) {
	in, channel := w.program.shader.Input(slot/4), int(slot%4)
	format, _ := in.Format.Channels()
	var absent uint64
	if channel == 3 && format.Numeric.Kind() == ir.Float {
		absent = ir.FloatBits(32, 1)
	} else if channel == 3 {
		absent = 1
	} else if format.BGR {
		channel = 2 - channel
	}
	for lane := range device.Lanes(w.exec) {
		cells[lane] = (cell{bits: absent})
		if channel < format.Count {
			offset := in.Offset + device.ChannelOffset(format, channel)
			cells[lane].bits = uint64(w.World.Vertex(in.Binding, w.launch.Element(in, lane), offset, format.Numeric))
		}
	}
}

func (w *wave) storeOutput(v *ir.Value) {
	tolerances := new([device.MaxLanes]Tolerance)
	w.uncertain.Outputs[v.Base] = tolerances
	for lane := range device.Lanes(w.exec & w.live) {
		x := w.arg(v, 0).at(lane)
		w.result.Store(v.Base, lane, uint32(x.bits))
		tolerances[lane] = x.tolerance
		w.observe(x.tolerance)
	}
}
