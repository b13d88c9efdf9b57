package contract

import (
	"iter"
	"slices"
)

// This file enumerates the orders in which some steps can be taken.

const (
	// MaxBatchSteps is the size of the largest batch of which all orders are tried.
	MaxBatchSteps = 6
	// MaxOrders is the number of its orders.
	MaxOrders = 720
)

// Orders yields every order of the steps, the given one first. It reuses the slice that it yields.
func Orders[Step any](steps []Step) iter.Seq[[]Step] {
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
