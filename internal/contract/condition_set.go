package contract

import (
	"iter"
	"math"
	"math/bits"
)

const wordBits = 64

// ConditionSet is a bit set of conditions.
type ConditionSet [(math.MaxUint8 + 1) / wordBits]uint64

// Add puts c in the set.
func (s *ConditionSet) Add(c Condition) { s[c/wordBits] |= 1 << (c % wordBits) }

// All yields the conditions in the set.
func (s ConditionSet) All() iter.Seq[Condition] {
	return func(yield func(Condition) bool) {
		for i, word := range s {
			for rest := word; rest != 0; rest &= rest - 1 {
				if !yield(Condition(i*wordBits + bits.TrailingZeros64(rest))) {
					return
				}
			}
		}
	}
}
