package spv

import (
	"maps"
	"reflect"
	"slices"
	"testing"
)

var module = Binary(slices.Concat(
	[]uint32{Magic, 0x10000, 0, 10, 0},
	Encode(OpEntryPoint, slices.Concat([]uint32{uint32(ExecutionModelVertex), 1}, EncodeText("main"), []uint32{7})...),
	Encode(OpEntryPoint, uint32(ExecutionModelMeshEXT), 2, 'm'),
	Encode(OpDecorate, 5, uint32(DecorationLocation), 3),
	Encode(OpGroupDecorate, 5, 7),
	Encode(OpGroupMemberDecorate, 5, 7, 1),
	Encode(OpFunction, 3, 1, 0, 4), Encode(OpFunctionEnd),
	Encode(OpFunction, 3, 2, 0, 4), Encode(OpFunctionEnd),
)).Bytes()

func TestEntryPoints(t *testing.T) {
	got, err := EntryPoints(module)
	want := []EntryPoint{{"main", ExecutionModelVertex, "vs", 1, []uint32{7}}, {"m", ExecutionModelMeshEXT, "mesh", 2, []uint32{}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("EntryPoints = %v, %v; want %v", got, err, want)
	}
}

func TestEveryTruncationIsFound(t *testing.T) {
	for size := range len(module) {
		if _, err := EntryPoints(module[:size]); err == nil {
			t.Errorf("the first %d of %d bytes pass for a module", size, len(module))
		}
	}
}

func TestDecorationGroups(t *testing.T) {
	b, err := Read(module)
	if err != nil {
		t.Fatal(err)
	}
	d := NewDecorations(b)
	for in := range b.Instructions {
		if err := d.Add(&in); err != nil {
			t.Fatal(err)
		}
	}
	locations := map[uint32]uint32{}
	for n := range d.On(7) {
		locations[n.Member] = n.Value
	}
	if want := map[uint32]uint32{Whole: 3, 1: 3}; !maps.Equal(locations, want) {
		t.Errorf("the members' locations are %v, want %v", locations, want)
	}
}

func FuzzEntryPoints(f *testing.F) {
	f.Add(module)
	f.Fuzz(func(t *testing.T, data []byte) {
		if entries, err := EntryPoints(data); (err == nil) != (len(entries) > 0) {
			t.Errorf("EntryPoints = %v, %v; want either entry points or an error", entries, err)
		}
	})
}
