package reflection

import "errors"

// A slot is a scalar or a vector at one location of a stage's interface.
type slot struct {
	location, component, count uint32
	scalar                     scalar
}

type scalar int

const (
	float scalar = iota
	signed
	unsigned
)

const maxLocations = 64

var errInterface = errors.New("an input or output that is not of 32 bits, or is past location 63, needs its pipeline from a .foz archive")

// slots returns the entry point's inputs or outputs, without the built-in ones.
func (m *module) slots(class uint32) ([]slot, error) {
	f := flattener{module: m}
	for _, v := range m.interfaceOf(class) {
		if err := f.add(v.id, whole, v.typ, 0); err != nil {
			return nil, err
		}
	}
	return f.slots, nil
}

type flattener struct {
	*module
	slots    []slot
	location uint32 // the next
}

// add adds a variable, or a member of a structure.
func (f *flattener) add(target uint32, member int, typ uint32, depth int) error {
	if _, ok := f.decoration(target, member, decorateBuiltIn); ok {
		return nil
	}
	if location, ok := f.decoration(target, member, decorateLocation); ok {
		f.location = location
	}
	component, _ := f.decoration(target, member, decorateComponent)
	return f.addType(typ, component, depth+1)
}

func (f *flattener) addType(id, component uint32, depth int) (err error) {
	t, count := f.types[id], uint32(1)
	switch {
	case depth > maxDepth:
		return errInterface
	case t.op == opTypeStruct:
		for i := 0; i < len(t.operands) && err == nil; i++ {
			err = f.add(id, i, t.operands[i], depth)
		}
		return err
	case t.op == opTypeArray, t.op == opTypeMatrix:
		if count = t.at(1); t.op == opTypeArray {
			count = f.constants[count]
		}
		for i := uint32(0); i < min(count, maxLocations+1) && err == nil; i++ {
			err = f.addType(t.at(0), component, depth+1)
		}
		return err
	case t.op == opTypeVector:
		t, count = f.types[t.at(0)], t.at(1)
	}
	if t.at(0) != 32 || count > 4 || f.location >= maxLocations {
		return errInterface
	}
	s := slot{f.location, component, count, float}
	if t.op == opTypeInt {
		if s.scalar = unsigned; t.at(1) != 0 {
			s.scalar = signed
		}
	}
	f.slots, f.location = append(f.slots, s), f.location+1
	return nil
}
