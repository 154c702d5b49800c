package results

import (
	"hash/maphash"

	"github.com/shaderstat/shaderstat/db"
)

// An index finds results by their shaders. It is a table with linear probing,
// since with a map a report would miss its aim for memory: see BenchmarkLibraries.
type index struct {
	seed  maphash.Seed
	slots []int32 // positions plus one; the length is a power of two
}

// slot returns where the position of a shader is, or where it is to be put if that
// holds zero. The index has all of results, and makes room for their capacity.
func (x *index) slot(results []db.Result, s *db.Shader) *int32 {
	if len(x.slots) <= cap(results)*3/2 {
		size := 16
		for size <= cap(results)*3/2 {
			size *= 2
		}
		*x = index{maphash.MakeSeed(), make([]int32, size)}
		for i := range results {
			*x.slot(results, &results[i].Shader) = int32(i + 1)
		}
	}
	for i := maphash.Comparable(x.seed, *s); ; i++ {
		if slot := &x.slots[i&uint64(len(x.slots)-1)]; *slot == 0 || results[*slot-1].Shader == *s {
			return slot
		}
	}
}
