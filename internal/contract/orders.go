package contract

import (
	"iter"
	"slices"
)

const (
	// MaxBatchSteps is the largest number of concurrent steps for which a model tries every order.
	MaxBatchSteps = 6
	// MaxOrders is the most orders that a model tries for one batch. It is the factorial of MaxBatchSteps.
	MaxOrders = 720
)

// Orders yields every permutation of the steps, starting with the given order. It reuses the slice that it yields.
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
