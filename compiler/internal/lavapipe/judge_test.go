//go:build linux

package lavapipe

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/shaderstat/shaderstat/compiler/internal/check"
	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/compiler/internal/spirv"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func translate(t *testing.T, module []byte) *ir.Shader {
	t.Helper()
	s, err := spirv.Translate(module, spirv.Options{Entry: "main", Stage: ir.Compute, WaveSize: int(lavapipe(t).SubgroupSize())})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func contents(m *device.Memory) []byte {
	data := make([]byte, 0, m.Size)
	for address := uint64(0); address < m.Size; address += 8 {
		data = binary.LittleEndian.AppendUint64(data, m.Load(address, 8))
	}
	return data
}

// A tally counts the scalars that a shader stored, and those that were compared.
type tally struct{ stored, compared int }

// judge runs a module in the interpreter and on lavapipe, and compares every
// buffer. It does not run lavapipe where the shader's course is not defined.
func judge(t *testing.T, module []byte, s *ir.Shader, seed uint64) (count tally) {
	t.Helper()
	world := device.New(&s.Interface, seed)
	world.Workgroups = [][]*device.Launch{world.Workgroup([3]uint64{}, [3]uint64{1, 1, 1})}
	initial := world.Fresh()
	run, err := interp.Prepare(s).Run(world, interp.Options{StepLimit: 10 * check.DefaultStepLimit, Bound: true})
	if err != nil || run.PathUnknown && run.Undefined {
		return count
	}
	var buffers []buffer
	for _, r := range s.Resources {
		b := buffer{set: r.Set, binding: r.Binding, kind: storageDescriptor, data: contents(initial.Buffer(device.Element(r, 0)))}
		if r.Kind == ir.UniformBuffer {
			b.kind = uniformDescriptor
		}
		if !slices.ContainsFunc(buffers, func(other buffer) bool { return other.set == b.set && other.binding == b.binding }) {
			buffers = append(buffers, b)
		}
	}
	push := make([]byte, 128)
	copy(push, contents(initial.Push()))
	runWorkgroup(t, module, push, buffers)

	for _, b := range buffers {
		key := device.Key{Class: device.Buffer, Descriptor: device.Descriptor{Set: b.set, Binding: b.binding}}
		memory, before := world.Memory(key), contents(initial.Memory(key))
		written := memory.WrittenPages()
		for page := uint64(0); page < memory.Size; page += device.PageSize {
			end := min(page+device.PageSize, memory.Size)
			if _, ours := slices.BinarySearch(written, page); ours || !bytes.Equal(before[page:end], b.data[page:end]) {
				count.compare(t, run, key, b.data[:end], page)
			}
		}
	}
	return count
}

// compare checks the scalars of a buffer from an address to the end of theirs.
func (c *tally) compare(t *testing.T, run *interp.Run, key device.Key, theirs []byte, address uint64) {
	t.Helper()
	for address < uint64(len(theirs)) {
		s := run.Scalar(key, address)
		var padded [8]byte
		copy(padded[:s.Size/8], theirs[address:])
		want, got := binary.LittleEndian.Uint64(padded[:]), run.World.Memory(key).Load(address, int(s.Size/8))
		if !tolerance(s, got).Allows(s.Size, got, want) {
			t.Fatalf("%s, from lane %d, is %#x (%g ± %g), but lavapipe says %#x (%g)", key.Describe(address), s.Lane,
				got, ir.FloatValue(s.Size, got), s.Tolerance, want, ir.FloatValue(s.Size, want))
		}
		address += uint64(s.Size / 8)
		if s.Stored {
			c.stored++
		}
		if s.Stored && s.Tolerance.Known() {
			c.compared++
		}
	}
}

// tolerance widens a float's bound. The bound assumes that both sides expand a
// function alike, but lavapipe has approximations of its own.
func tolerance(s interp.Scalar, bits uint64) interp.Tolerance {
	if s.Tolerance == 0 || !s.Tolerance.Known() {
		return s.Tolerance
	}
	relative := 1e-3
	if s.Size == 16 {
		relative = 4e-3
	}
	return max(s.Tolerance, -s.Tolerance) + interp.Tolerance(relative*max(math.Abs(ir.FloatValue(s.Size, bits)), 0.25))
}
