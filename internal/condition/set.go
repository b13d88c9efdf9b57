package condition

import (
	"iter"
	"math"
	"math/bits"
)

// Marks is a set with room for every value of [Condition].
type Marks [(math.MaxUint8 + 1) / setSize]Set

// Add puts c in the set.
func (m *Marks) Add(c Condition) { m[c/setSize] |= 1 << (c % setSize) }

// All yields the conditions in the set.
func (m Marks) All() iter.Seq[Condition] {
	return func(yield func(Condition) bool) {
		for i, word := range m {
			for rest := uint64(word); rest != 0; rest &= rest - 1 {
				if !yield(Condition(i*setSize + bits.TrailingZeros64(rest))) {
					return
				}
			}
		}
	}
}

// First returns those of the conditions that a [Set] has room for.
func (m Marks) First() Set { return m[0] }

// Set is a set of the first 64 conditions. It stays an integer because
// model.Model.Reached returns one, which programs compare with zero.
type Set uint64

const setSize = 64

// All yields the conditions in the set.
func (s Set) All() iter.Seq[Condition] { return Marks{s}.All() }
