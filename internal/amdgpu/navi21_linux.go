package amdgpu

import "unsafe"

// describeNavi21 answers for a Radeon RX 6900 XT under Linux 6.1. It serves only drivers
// that have no shim, and whatever they do not look at is zero.
func describeNavi21(request uint, argument unsafe.Pointer) int {
	switch request & 0xff {
	case getVersion:
		(*version)(argument).fill()
	case getCapability:
		(*[2]uint64)(argument)[1] = 1 // only kinds of synchronisation are asked about
	case createSync:
		*(*uint32)(argument) = 1
	case getInfo:
		(*infoRequest)(argument).answer()
	}
	return 0
}

// A version is a drm_version.
type version struct {
	major, minor, _ int32
	// The name, the date and the description. A first call asks for their lengths.
	texts [3]struct {
		length uint64
		bytes  *byte
	}
}

func (v *version) fill() {
	const name = "amdgpu"
	v.major, v.minor = 3, 49
	for i := range v.texts {
		text := &v.texts[i]
		if text.bytes != nil {
			copy(unsafe.Slice(text.bytes, text.length), name)
		}
		text.length = uint64(len(name))
	}
}

// An infoRequest is a drm_amdgpu_info.
type infoRequest struct {
	result          *byte
	room, query, of uint32
}

func (r *infoRequest) answer() {
	const (
		isWorking, engine, firmware, register, device, heaps = 0x00, 0x02, 0x0e, 0x15, 0x16, 0x19

		compute       = 1 // the engines up to this one exist
		addressConfig = 0x444
	)
	result := unsafe.Slice(r.result, r.room)
	clear(result)
	switch r.query {
	case isWorking:
		place(result, uint32(1))
	case engine:
		if r.of <= compute {
			place(result, engineInfo{major: 10, startAlignment: 32, sizeAlignment: 32, rings: 1, discoveredVersion: 0x0a0300})
		}
	case firmware:
		place(result, [2]uint32{100, 42}) // the version, and that of its features
	case register:
		place(result, uint32(addressConfig))
	case device:
		place(result, navi21)
	case heaps:
		const size = 16 << 30
		heap := [4]uint64{size, size, 0, size} // in all, usable, used, and in one piece
		place(result, [3][4]uint64{heap, heap, heap})
	}
}

func place[T uint32 | [2]uint32 | [3][4]uint64 | engineInfo | deviceInfo](into []byte, value T) {
	copy(into, unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value)))
}

// An engineInfo is a drm_amdgpu_info_hw_ip.
type engineInfo struct {
	major, _                                                uint32
	_                                                       uint64
	startAlignment, sizeAlignment, rings, discoveredVersion uint32
}

// A deviceInfo is the start of a drm_amdgpu_info_device.
type deviceInfo struct {
	id, _, revision, _, family           uint32
	engines, arraysPerEngine, timerKHz   uint32
	_                                    [2]uint64
	units, _                             uint32
	unitMasks                            [4][4]uint32
	backEndMask, backEnds, _, _          uint32
	_, lowStart, lowEnd                  uint64
	addressAlignment, fragment, pageSize uint32
	_, memoryType, memoryWidth           uint32
	_                                    [16]uint32
	unitsPerArray, cacheBlocks           uint32
	_                                    [20]uint32
	highStart, highEnd                   uint64
}

var navi21 = deviceInfo{
	id: 0x73bf, revision: 0x29, family: 143,
	engines: 4, arraysPerEngine: 2, timerKHz: 100_000,
	units: 80, unitsPerArray: 10, unitMasks: [4][4]uint32{{0x3ff, 0x3ff}, {0x3ff, 0x3ff}, {0x3ff, 0x3ff}, {0x3ff, 0x3ff}},
	backEnds: 16, backEndMask: 0xffff, cacheBlocks: 16, memoryType: 9, memoryWidth: 256,
	addressAlignment: 4096, fragment: 2 << 20, pageSize: 4096,
	lowStart: 2 << 20, lowEnd: 1 << 47, highStart: 0xffff_8000_0000_0000, highEnd: 0xffff_ffff_ffe0_0000,
}
