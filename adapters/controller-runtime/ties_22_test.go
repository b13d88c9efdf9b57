//go:build runtime20 || runtime22

package conformance

import "github.com/queueconform/queueconform/model"

// The queue promises no order within a priority.
const tieBreak = model.AnyOrder
