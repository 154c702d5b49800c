package ir

import "slices"

// RepairSSA passes through a new variable each value that has a use which it
// does not dominate. Along the paths that miss the definition, the use is
// undefined.
func (s *Shader) RepairSSA() {
	var broken []Use
	for v := range s.Values() {
		broken = broken[:0]
		for _, u := range v.Uses {
			if !v.Block.Dominates(u.Block()) {
				broken = append(broken, u)
			}
		}
		if len(broken) == 0 {
			continue
		}
		variable := s.NewVariable(v.Type, 1)
		b := s.At(After(v))
		b.StoreVar(variable, b.Word(0), v)
		for _, u := range broken {
			b.Cursor = u.Cursor()
			u.User.SetArg(int(u.Index), b.LoadVar(variable, b.Word(0)))
		}
	}
}

// Cursor returns the last position from which a value can reach the use.
func (u Use) Cursor() Cursor {
	if u.User.Op == OpPhi {
		return u.Block().End()
	}
	return Before(u.User)
}

// CloseLoop makes every value that is defined in a loop and used after it pass
// through a phi in the block after the loop. Constants and undefs are copied
// instead.
func (s *Shader) CloseLoop(loop *Construct) {
	for _, b := range s.BlocksIn(loop) {
		for v := range b.Values() {
			outside := func(u Use) bool { return !loop.Contains(u.Block()) }
			if !slices.ContainsFunc(v.Uses, outside) {
				continue
			}
			uses := slices.Clone(v.Uses)
			var exit *Value
			if v.IsConst() || v.IsUndef() {
				exit = s.At(loop.After.Start()).Emit(v.Op, v.Type, v.Attr)
			} else {
				exit = s.NewPhi(loop.After, v.Type)
				for _, p := range loop.After.Preds {
					exit.AddSource(p, v)
				}
			}
			for _, u := range uses {
				if outside(u) {
					u.User.SetArg(int(u.Index), exit)
				}
			}
		}
	}
}
