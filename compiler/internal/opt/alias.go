package opt

import "github.com/shaderstat/shaderstat/compiler/internal/ir"

// distance returns how many bytes after v's address w's lies, if that is known.
func distance(v, w *ir.Value) (int64, bool) {
	if v.Space() != w.Space() || v.Space() == ir.NoSpace || v.Res != w.Res || v.Res != nil && !same(v.Args[0], w.Args[0]) {
		return 0, false
	}
	return int64(w.Base) - int64(v.Base), same(v.Offset(), w.Offset())
}

// mayAlias reports whether two accesses to memory can touch the same bytes.
// Buffers, images and global memory can all be views of one another.
func mayAlias(v, w *ir.Value) bool {
	if d, known := distance(v, w); known {
		return d < int64(v.AccessType().Bytes()) && -d < int64(w.AccessType().Bytes())
	}
	isDevice := func(v *ir.Value) bool { return v.Res != nil || v.Space() == ir.SpaceGlobal }
	return v.Space() == w.Space() || isDevice(v) && isDevice(w)
}

// clobbers reports whether v can change what an access would find in memory.
// After a barrier or an atomic, other invocations may have.
func clobbers(v, access *ir.Value) bool {
	if v.Op == ir.OpBarrier || v.Has(ir.Writes) && v.Has(ir.Reads) {
		return access.Space() != ir.SpaceScratch
	}
	return v.Has(ir.Writes) && mayAlias(v, access)
}

// observes reports whether v can make a store matter: by reading it, by letting
// other invocations read it, or by ending the lane before a later store.
func observes(v, store *ir.Value) bool {
	return v.Has(ir.Effect) || v.ReadsMutable() && (v.Has(ir.Writes) || mayAlias(v, store))
}

// isRobust reports whether an access must behave out of bounds as if it stood alone.
func isRobust(v *ir.Value) bool { return v.Res != nil && v.Res.Robust }

// isPlain reports whether v is a load or store that may be merged or removed.
func isPlain(v *ir.Value) bool {
	return (v.IsLoad() || v.IsStore()) && v.Access&(ir.Coherent|ir.Volatile) == 0
}
