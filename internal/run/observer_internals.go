package run

import (
	"slices"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/target"
)

// internalsReader reads what is expensive to get from a queue: its records, its summary, its map sizes and some metrics.
type internalsReader struct {
	caller *ops.Caller
	// listing is the queue's listing at the last read. heldWhenNew is what Held returned before the first step.
	listing     observation.Listing
	heldWhenNew map[string]int
	// twoProfiles is true if the trace uses the second profile. wasEmpty is true if the queue was empty at the last call of read.
	twoProfiles, wasEmpty bool
	// onlyWhenEmpty skips reads while the queue has pods. Traces with batches set it, to spend their time on more interleavings.
	onlyWhenEmpty bool
}

// open records what a new queue holds. Call it before the first step.
func (r *internalsReader) open() {
	if q, ok := r.caller.Queue.(target.Holder); ok {
		r.heldWhenNew = q.Held()
	}
}

// read returns the queue's internals, or nil if the listing has not changed. entered is true if a pod has just entered a pool.
func (r *internalsReader) read(seen *observation.Observation, entered bool) *observation.Internals {
	empty := len(seen.Listing) == 0 && !r.caller.Popper.Busy() && r.caller.Popper.EndGroup == nil && r.caller.Cluster.Empty()
	if r.onlyWhenEmpty && !empty {
		r.wasEmpty = false
		return nil
	}
	if slices.Equal(seen.Listing, r.listing) && empty == r.wasEmpty {
		return nil
	}
	queue, internals := r.caller.Queue, &observation.Internals{Pops: r.caller.Popper.Pops}
	if empty {
		r.readAtEnd(internals)
	}
	if q, ok := queue.(target.Summarizer); ok {
		summary := q.Summary()
		internals.Summary = &summary
	}
	if q, ok := queue.(target.EntryGauge); ok {
		internals.Entries = q.Entries()
		if entered {
			active, backoff, parked := q.IncomingEntries()
			internals.IncomingEntries = &observation.Incoming{Active: active, Backoff: backoff, Parked: parked}
		}
	}
	if q, ok := queue.(target.ProfileGauge); ok && r.twoProfiles {
		internals.InSecondProfile = new([contract.NumPlugins]float64)
		for plugin := range contract.NumPlugins {
			internals.InSecondProfile[plugin] = q.RejectedIn(ops.SecondProfile, plugin.String())
		}
	}
	if q, ok := queue.(target.Finder); ok {
		internals.Lookups = r.lookUp(q, seen)
	}
	r.listing, r.wasEmpty = seen.Listing, empty
	return internals
}

func (r *internalsReader) readAtEnd(internals *observation.Internals) {
	if q, ok := r.caller.Queue.(target.Holder); ok {
		internals.Held, internals.HeldWhenNew = q.Held(), r.heldWhenNew
	}
	if q, ok := r.caller.Queue.(target.CallCounter); ok {
		if internals.Answers = r.caller.Plugins.Answers.Given(); internals.Answers != nil {
			internals.Calls = q.Calls()
		}
	}
}

func (r *internalsReader) lookUp(q target.Finder, seen *observation.Observation) (lookups []observation.Lookup) {
	for _, name := range seen.Listing.Changed(r.listing) {
		pod := r.caller.Cluster.Latest(name)
		if pod == nil {
			continue
		}
		lookup := observation.Lookup{Pod: name, UID: pod.UID, Signature: ops.Signature(pod), Record: q.Find(pod)}
		if q, ok := q.(target.NomineeFinder); ok {
			for _, node := range seen.Nominees.Of(name) {
				nominee := q.FindNominee(pod, node)
				lookup.Nominee = &nominee
			}
		}
		lookups = append(lookups, lookup)
	}
	return lookups
}
