package objects

import (
	"fmt"
	"strings"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// The steps that write no object, but come between a system and its API server. They mean the same for every system.
const (
	// LagStep holds back a watch, or something else that the system waits for.
	LagStep = "lag"
	// LagHandlerStep holds back event handlers.
	LagHandlerStep = "lag-handler"
	// CatchUp ends every lag.
	CatchUp = "catch-up"
	// Relist ends the lag of the watches by breaking them.
	Relist = "relist"
	// FaultStep makes the next write of a class go wrong.
	FaultStep = "fault"
	// Restart replaces the system, as after a crash.
	Restart = "restart"
)

// Lag returns the form of a step that makes one of the given things lag.
func Lag(what ...string) Form { return Form(LagStep + " " + strings.Join(what, "|")) }

// Fault returns the form of a step that makes the next write of one of the classes go wrong.
func Fault(classes ...string) Form {
	return Form(fmt.Sprintf("%s %s %s|%s|%s", FaultStep, strings.Join(classes, "|"), apiserver.Refused, apiserver.Lost, apiserver.Held))
}

// Hold is like [Fault], but the write is always held.
func Hold(classes ...string) Form {
	return Form(fmt.Sprintf("%s %s %s", FaultStep, strings.Join(classes, "|"), apiserver.Held))
}

// Anew returns the form of two steps: an object is deleted, and then created with the given words. Many words apply only to a new
// object, so a trace without such steps soon runs out of names.
func (k Kind[T]) Anew(words ...Word[T]) Form { return Sequence(k.Delete(), k.Write(words...)) }
