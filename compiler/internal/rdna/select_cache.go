package rdna

import "slices"

// The cache holds values that selection makes up, and that later code in the
// same list can use again. It forgets the older ones, so that they do not hold
// registers throughout the shader.
type cacheEntry struct {
	key   cacheKey
	value operand
}

// A cacheKey says what a value is. The meaning of a and b is the kind's.
type cacheKey struct {
	kind uint8
	a, b uint32
	temp temp
}

// The kinds of cached value.
const (
	cachedCopy = iota
	cachedPointer
	cachedDescriptor
	cachedRawBuffer
	cachedIndex
	cachedConstant
	cachedOffset
	cachedAddress
	cachedLane
)

// cacheReach is how many registers of each bank the cache may hold.
var cacheReach = [...]int{sgpr: 48, vgpr: 6}

func copyKey(b *block, o operand) cacheKey {
	return cacheKey{kind: cachedCopy, a: uint32(b.index)<<2 | uint32(o.kind), b: uint32(o.value), temp: o.temp}
}

func (s *emitter) lookUp(key cacheKey) int {
	var held [len(banks)]int
	for i := len(s.cache) - 1; i >= max(len(s.cache)-64, 0); i-- {
		e := &s.cache[i]
		if held[e.value.bank] += int(e.value.size); e.key == key {
			if held[e.value.bank] > cacheReach[e.value.bank] {
				break
			}
			return i
		}
	}
	return -1
}

// enterScope begins a list of control flow. It returns what leaveScope takes.
func (s *emitter) enterScope() (outer int) {
	outer, s.scope = s.scope, len(s.cache)
	return outer
}

// leaveScope forgets what was made in a list, since that does not dominate what follows.
func (s *emitter) leaveScope(outer int) { s.cache, s.scope = s.cache[:s.scope], outer }

// cached returns the value of a key, and computes it unless that was done lately.
func (s *emitter) cached(key cacheKey, compute func() operand) operand {
	i := s.lookUp(key)
	if i < 0 {
		value := compute()
		s.cache = append(s.cache, cacheEntry{key, value})
		return value
	}
	e := s.cache[i]
	if i >= s.scope {
		s.cache = append(slices.Delete(s.cache, i, i+1), e)
	}
	return e.value
}
