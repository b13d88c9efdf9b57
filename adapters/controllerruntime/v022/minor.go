// Package v022 is the adapter for the priority queue of controller-runtime v0.20 to v0.22.
package v022

import (
	"github.com/queueconform/queueconform/adapters/controllerruntime"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
)

// Target is like [controllerruntime.Target], but accepts any order among keys of equal priority, as these releases promise none.
func Target(newQueue controllerruntime.Constructor) target.Target {
	t := controllerruntime.Target(newQueue)
	t.Traits.TieBreak = model.AnyOrder
	return t
}
