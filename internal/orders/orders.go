// Package orders enumerates the orders in which some steps can be taken.
package orders

import (
	"iter"
	"slices"
)

const (
	// MostSteps is the size of the largest batch of which all orders are tried.
	MostSteps = 6
	// Most is the number of its orders.
	Most = 720
)

// Of yields every order of the steps, the given one first. It reuses the slice that it yields.
func Of[Step any](steps []Step) iter.Seq[[]Step] {
	return func(yield func([]Step) bool) {
		order := slices.Clone(steps)
		var permute func(from int) bool
		permute = func(from int) bool {
			if from >= len(order)-1 {
				return yield(order)
			}
			for i := from; i < len(order); i++ {
				order[from], order[i] = order[i], order[from]
				if !permute(from + 1) {
					return false
				}
				order[from], order[i] = order[i], order[from]
			}
			return true
		}
		permute(0)
	}
}
