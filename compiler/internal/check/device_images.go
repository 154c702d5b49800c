package check

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/device"
	"github.com/shaderstat/shaderstat/compiler/internal/interp"
	"github.com/shaderstat/shaderstat/compiler/internal/ir"
	"github.com/shaderstat/shaderstat/internal/dispatch"
)

// imageObstacle says why a device cannot be given the image of an operation, if it cannot.
func imageObstacle(s *ir.Shader, v *ir.Value) string {
	format, known := device.TexelFormat(v.Res).Channels()
	switch {
	case v.Res.Multisampled || v.Tex&(ir.TexCompare|ir.TexResidency) != 0 || v.Op == ir.OpQueryLod:
		return "multisampled, depth and sparse images are not modelled on a device"
	case !known || format.Packed || v.Op == ir.OpImageAtomic && v.Res.Format == 0:
		return "texels that are packed, or of 64 bits, are not modelled on a device"
	case v.Op == ir.OpImageStore && (format.Bits < 32 || format.Count < 4) && mayBeReadBack(s, v):
		return "it may read back a texel that the device has converted"
	}
	return ""
}

func mayBeReadBack(s *ir.Shader, store *ir.Value) bool {
	isLater := store.Block.Loop != nil
	for v := range s.Values() {
		isLater = isLater || v == store
		if isLater && v.Op == ir.OpImageLoad && v.Res.Set == store.Res.Set && v.Res.Binding == store.Res.Binding {
			return true
		}
	}
	return false
}

// bindingsOf lists those whose images some operations use.
func bindingsOf(s *ir.Shader, ops ...ir.Op) (bindings []device.Descriptor) {
	for v := range s.Values() {
		if slices.Contains(ops, v.Op) {
			bindings = append(bindings, device.Element(v.Res, 0))
		}
	}
	return bindings
}

// An upload is an image or a texel buffer, as the bytes of a [dispatch.Resource].
type upload struct {
	*dispatch.Resource
	key    device.Key
	format ir.Channels
}

func newUpload(r *dispatch.Resource) upload {
	format, _ := ir.Format(r.Format).Channels()
	return upload{r, device.Key{Class: device.Image, Descriptor: descriptorOf(r)}, format}
}

func texelBytes(format ir.Channels) int { return format.Count * format.Bits / 8 }

// texels yields each one's address in the world, and its offset in the bytes.
func (u upload) texels() iter.Seq2[uint64, int] {
	return func(yield func(uint64, int) bool) {
		offset, size := 0, texelBytes(u.format)
		for level := range max(u.View.Levels, 1) {
			extent := u.View.Extent(level)
			switch {
			case u.Kind == dispatch.TexelBuffer:
				extent = [3]uint32{uint32(int(u.Bytes) / size), 1, 1}
			case u.View.Size[1] == 1:
				extent[1] = u.View.Layers
			default:
				extent[2] *= u.View.Layers
			}
			for n := range extent[0] * extent[1] * extent[2] {
				place := [3]uint32{n % extent[0], n / extent[0] % extent[1], n / extent[0] / extent[1]}
				if !yield(device.TexelAddress(place, level, 0), offset) {
					return
				}
				offset += size
			}
		}
	}
}

// fill encodes the texels that a reference touched. It reports whether that touched no others.
func (u upload) fill(initial *device.World, want *interp.Run) (inBounds bool) {
	memory, plain := initial.Memory(u.key), initial.IsPlain(u.key.Descriptor)
	touched := map[uint64]bool{}
	for _, page := range want.World.Memory(u.key).Touched() {
		touched[page] = true
	}
	found, size := 0, texelBytes(u.format)
	u.Data = nil
	for address, offset := range u.texels() {
		isTouched := touched[address&^(device.PageSize-1)]
		if isTouched && address%device.PageSize == device.PageSize-16 {
			found++
		}
		u.Data = append(u.Data, make([]byte, size)...)
		switch {
		case plain && offset > 0:
			copy(u.Data[offset:], u.Data[:size])
		case plain || isTouched:
			for c := range u.format.Count {
				word := binary.LittleEndian.AppendUint32(nil, u.encode(uint32(memory.Load(address+4*uint64(c), 4))))
				copy(u.Data[offset+c*u.format.Bits/8:][:u.format.Bits/8], word)
			}
		}
	}
	u.Bytes = uint64(len(u.Data))
	return found == len(touched)
}

// steps returns how many a normalised channel has between 0 and 1, and 0 for any other.
func (u upload) steps() float32 {
	switch u.format.Numeric {
	case ir.UNorm:
		return float32(ir.Ones(uint8(u.format.Bits)))
	case ir.SNorm:
		return float32(ir.Ones(uint8(u.format.Bits - 1)))
	}
	return 0
}

func (u upload) encode(x uint32) uint32 {
	switch {
	case u.steps() != 0:
		return uint32(int32(math.Float32frombits(x) * u.steps()))
	case u.format.Numeric == ir.Floating && u.format.Bits == 16:
		return uint32(ir.OpF2F.Eval(16, 32, uint64(x), 0, 0))
	}
	return x
}

func (u upload) decode(texel []byte, c int) uint32 {
	var word [4]byte
	copy(word[:], texel[c*u.format.Bits/8:][:u.format.Bits/8])
	x := binary.LittleEndian.Uint32(word[:])
	if u.format.Numeric == ir.SNorm || u.format.Numeric == ir.SInteger {
		x = uint32(ir.Signed(uint8(u.format.Bits), uint64(x)))
	}
	switch {
	case u.steps() != 0:
		return math.Float32bits(max(float32(int32(x))/u.steps(), -1))
	case u.format.Numeric == ir.Floating && u.format.Bits == 16:
		return uint32(ir.OpF2F.Eval(32, 16, uint64(x), 0, 0))
	}
	return x
}

// storeChanges writes to a world what a device left in the texels. Where that is the
// reference's value as the format holds it, it writes that value, as it does outside
// the image and for a channel that the format lacks.
func (u upload) storeChanges(world *device.World, want *interp.Run, given []byte) {
	memory, wanted := world.Memory(u.key), want.World.Memory(u.key)
	written := map[uint64]bool{}
	for _, page := range wanted.WrittenPages() {
		written[page] = true
		for address := page; address < page+device.PageSize; address += 4 {
			memory.Store(address, 4, wanted.Load(address, 4))
		}
	}
	size := texelBytes(u.format)
	for address, offset := range u.texels() {
		texel := u.Data[offset:][:size]
		if !written[address&^(device.PageSize-1)] && bytes.Equal(texel, given[offset:][:size]) {
			continue
		}
		for c := range u.format.Count {
			at := address + 4*uint64(c)
			s, x := want.Scalar(u.key, at), u.decode(texel, c)
			isUndefined := !s.Stored && want.Scalar(u.key, address).Stored // a store gave too few channels
			if !isUndefined && !storesAlike(u.format, uint32(c), uint32(wanted.Load(at, 4)), x, u.widen(s)) {
				memory.Store(at, 4, uint64(x))
			}
		}
	}
}

// widen adds to a tolerance the step of a normalised channel.
func (u upload) widen(s interp.Scalar) interp.Tolerance {
	if u.steps() == 0 || !s.Stored {
		return s.Tolerance
	}
	return max(s.Tolerance, 0) + interp.Tolerance(1/u.steps())
}
