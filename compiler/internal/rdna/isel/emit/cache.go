package emit

import (
	"slices"

	"github.com/shaderstat/shaderstat/compiler/internal/rdna/mir"
)

// The cache holds values that selection makes up, and that later code in the
// same list can use again. It forgets the older ones, so that they do not hold
// registers throughout the shader.
type cacheEntry struct {
	key   CacheKey
	value mir.Operand
}

// A CacheKey says what a value is. The meaning of A and B is the kind's.
type CacheKey struct {
	Kind uint8
	A, B uint32
	Temp mir.Temp
}

// The kinds of cached value.
const (
	cachedCopy = iota
	CachedProduct
	CachedDescriptor
	CachedRawBuffer
	CachedIndex
	CachedConstant
	CachedOffset
	CachedAddress
	CachedBase
	CachedLane
)

// cacheReach is how many registers of each bank the cache may hold.
var cacheReach = [...]int{mir.SGPR: 48, mir.VGPR: 6}

func copyKey(b *mir.Block, o mir.Operand) CacheKey {
	return CacheKey{Kind: cachedCopy, A: uint32(b.Index)<<2 | uint32(o.Kind), B: uint32(o.Value), Temp: o.Temp}
}

func (s *Emitter) lookUp(key CacheKey) int {
	var held [len(mir.Banks)]int
	for i := len(s.cache) - 1; i >= max(len(s.cache)-64, 0); i-- {
		e := &s.cache[i]
		held[e.value.Bank] += int(e.value.Size)
		if e.key == key {
			if held[e.value.Bank] > cacheReach[e.value.Bank] {
				break
			}
			return i
		}
	}
	return -1
}

// EnterScope begins a list of control flow. It returns what LeaveScope takes.
func (s *Emitter) EnterScope() (outer int) {
	outer, s.scope = s.scope, len(s.cache)
	return outer
}

// LeaveScope forgets what was made in a list, since that does not dominate what follows.
func (s *Emitter) LeaveScope(outer int) { s.cache, s.scope = s.cache[:s.scope], outer }

// Cached returns the value of a key, and computes it unless that was done lately.
func (s *Emitter) Cached(key CacheKey, compute func() mir.Operand) mir.Operand {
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
