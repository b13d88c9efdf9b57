package run

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/target"
)

// accountant reads a queue's accounts.
type accountant struct {
	caller *ops.Caller
	// listing is the one at the last reading.
	listing     observation.Listing
	heldWhenNew map[string]int
	// twoProfiles says that the trace has both, and cleared that the queue has been read since it was last in use.
	twoProfiles, cleared bool
	// sparing reads only an empty queue. It is for a trace with concurrent steps, whose time is better spent on schedules.
	sparing bool
}

// open must come before the first step.
func (a *accountant) open() {
	if q, ok := a.caller.Queue.(target.Holder); ok {
		a.heldWhenNew = q.Held()
	}
}

// read returns nil if nothing has changed. Entered says that a pod has entered a pool.
func (a *accountant) read(seen *observation.Observation, entered bool) *observation.Internals {
	empty := len(seen.Listing) == 0 && !a.caller.Popper.Busy() && a.caller.Popper.EndGroup == nil && a.caller.Cluster.Empty()
	if a.sparing && !empty {
		a.cleared = false
		return nil
	}
	if slices.Equal(seen.Listing, a.listing) && empty == a.cleared {
		return nil
	}
	queue, accounts := a.caller.Queue, &observation.Internals{Pops: a.caller.Popper.Pops}
	if empty {
		a.readAtEnd(accounts)
	}
	if q, ok := queue.(target.Summarizer); ok {
		accounts.Summary = ptr.To(q.Summary())
	}
	if q, ok := queue.(target.EntryGauge); ok {
		accounts.Entries = q.Entries()
		if entered {
			active, backoff, parked := q.IncomingEntries()
			accounts.IncomingEntries = &observation.Incoming{Active: active, Backoff: backoff, Parked: parked}
		}
	}
	if q, ok := queue.(target.ProfileGauge); ok && a.twoProfiles {
		accounts.InSecondProfile = new([contract.NumPlugins]float64)
		for plugin := range contract.NumPlugins {
			accounts.InSecondProfile[plugin] = q.RejectedIn(ops.SecondProfile, plugin.String())
		}
	}
	if q, ok := queue.(target.Finder); ok {
		accounts.Lookups = a.lookUp(q, seen)
	}
	a.listing, a.cleared = seen.Listing, empty
	return accounts
}

func (a *accountant) readAtEnd(accounts *observation.Internals) {
	if q, ok := a.caller.Queue.(target.Holder); ok {
		accounts.Held, accounts.HeldWhenNew = q.Held(), a.heldWhenNew
	}
	if q, ok := a.caller.Queue.(target.CallCounter); ok {
		if accounts.Answers = a.caller.Plugins.Answers.Given(); accounts.Answers != nil {
			accounts.Calls = q.Calls()
		}
	}
}

func (a *accountant) lookUp(q target.Finder, seen *observation.Observation) (lookups []observation.Lookup) {
	for _, name := range seen.Listing.Changed(a.listing) {
		pod := a.caller.Cluster.Latest(name)
		if pod == nil {
			continue
		}
		lookup := observation.Lookup{Pod: name, UID: pod.UID, Signature: ops.Signature(pod), Record: q.Find(pod)}
		if q, ok := q.(target.NomineeFinder); ok {
			for _, node := range seen.Nominees.Of(name) {
				lookup.Nominee = ptr.To(q.FindNominee(pod, node))
			}
		}
		lookups = append(lookups, lookup)
	}
	return lookups
}
