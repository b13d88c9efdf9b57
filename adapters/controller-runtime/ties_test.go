//go:build !runtime20 && !runtime22

package conformance

import "github.com/queueconform/queueconform/model"

// The queue promises first in, first out within a priority.
const tieBreak = model.ByStamp
