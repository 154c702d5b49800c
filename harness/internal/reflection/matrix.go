package reflection

import (
	"fmt"
	"slices"

	"github.com/shaderstat/shaderstat/internal/spv"
)

// A Matrix is a type of cooperative matrix. The signedness of integers is no part
// of it, since each multiplication says that for itself.
type Matrix struct {
	Float         bool
	Width         uint32 // of a component, in bits
	Rows, Columns uint32 // 0 if they are not known
	Scope         uint32
	Use           uint32 // A, B or the accumulator
}

func (x Matrix) String() string {
	kind := "int"
	if x.Float {
		kind = "float"
	}
	use := []string{"A", "B", "accumulator"}[min(x.Use, 2)]
	return fmt.Sprintf("%dx%d %s%d for use as %s", x.Rows, x.Columns, kind, x.Width, use)
}

func (p *parser) addMatrix(in *spv.Instruction) {
	component := p.typ(in.At(0))
	p.matrices = append(p.matrices, Matrix{
		Float: component.op == spv.OpTypeFloat, Width: component.width, Scope: p.constants[in.At(1)],
		Rows: p.constants[in.At(2)], Columns: p.constants[in.At(3)], Use: p.constants[in.At(4)],
	})
}

// checkMatrices refuses the types that the device does not list.
func (m *module) checkMatrices(limits Limits) error {
	for _, x := range m.matrices {
		known := x.Rows != 0 && x.Columns != 0 && x.Scope != 0
		if known && limits.Matrices != nil && !slices.Contains(limits.Matrices, x) {
			return fmt.Errorf("the driver lacks cooperative matrices of %v", x)
		}
	}
	return nil
}

// requiredSubgroup returns 0 if the usual size will do. With cooperative matrices,
// a row of the workgroup must be a whole number of subgroups.
func (m *module) requiredSubgroup(limits Limits) uint32 {
	if len(m.matrices) == 0 || m.width%limits.Subgroup == 0 {
		return 0
	}
	for size := limits.Subgroup / 2; size >= max(limits.LeastSubgroup, 1); size /= 2 {
		if m.width%size == 0 {
			return size
		}
	}
	return 0
}
