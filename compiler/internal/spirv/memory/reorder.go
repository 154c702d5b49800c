package memory

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// MarkReadOnly lets loads move freely in a shader that writes no memory of their
// kind. As in NIR, images are one kind, and all else that has an address another.
// The rings are apart from both.
func MarkReadOnly(s *ir.Shader) {
	isImage := func(v *ir.Value) bool { return v.Has(ir.Image) && v.Res.Dim != ir.DimBuffer }
	var loads []*ir.Value
	written := map[bool]bool{}
	for v := range s.Values() {
		switch {
		case v.IsInterlock():
			return // an earlier fragment may be of another shader
		case v.Res == nil && v.Space() != ir.SpaceGlobal, v.Res != nil && v.Res.Set == ir.DriverSet:
		case v.Has(ir.Writes):
			written[isImage(v)] = true
		case v.Has(ir.Reads) && v.Access&ir.Volatile == 0:
			loads = append(loads, v)
		}
	}
	for _, v := range loads {
		if !written[isImage(v)] {
			v.Access |= ir.Reorder
		}
	}
}
