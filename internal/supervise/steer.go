package supervise

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/internal/worker"
)

const (
	// If so many of the pilot's traces end early, each fault that ends at least loud of them is steered around.
	many, loud = 20, 5
	// mostDeaths ends a pilot whose traces cost a worker each.
	mostDeaths = many
)

// pilot is a block of traces that shows which faults end many early. It is the same
// for every seed, job and shard, and counts for nothing, so all of them steer alike.
type pilot struct {
	once  sync.Once
	avoid []marks.Set
	err   error
}

// steered reports whether a block avoids the loud faults. The first few
// do not, and one in three after them, so what lies beside such a fault is still tried.
func steered(block int) bool { return block > 3 && block%3 != 0 }

// toAvoid returns what the faults that a block avoids need.
func (e *exploration) toAvoid(ctx context.Context, client *worker.Client, block int) ([]marks.Set, error) {
	if !steered(block) {
		return nil, nil
	}
	e.pilot.once.Do(func() {
		var enders []finding.Violation
		enders, e.pilot.err = e.runPilot(ctx, client)
		e.pilot.avoid = needsOfTheLoud(enders)
	})
	return e.pilot.avoid, e.pilot.err
}

// runPilot returns the violations that end the pilot's traces. Those have no concurrent steps, which end by chance.
func (e *exploration) runPilot(ctx context.Context, client *worker.Client) (enders []finding.Violation, err error) {
	slice := worker.Slice{Block: -1, To: generate.BlockSize, Scope: e.options.Scope, Time: sliceTime}
	slice.Scope.Concurrent = false
	opts := e.Session.RunOptions()
	opts.Patience = briefPatience
	for limit := client.Deaths + mostDeaths; slice.From < slice.To && client.Deaths < limit && !e.over(ctx); {
		var result finding.Result
		if result, slice.From, err = client.Explore(slice, opts); err != nil {
			return nil, err
		}
		enders = append(enders, slices.DeleteFunc(result.Violations, func(v finding.Violation) bool { return !check.EndsTrace(v) })...)
	}
	return enders, nil
}

// needsOfTheLoud returns the marks that the violations of each loud fault share.
// An id may be broken on several occasions, each of which has to be avoided in its own way.
func needsOfTheLoud(violations []finding.Violation) (needs []marks.Set) {
	byWay := map[string][]marks.Set{}
	for _, v := range violations {
		way := fmt.Sprint(v.ID, v.Marks.Occasions())
		byWay[way] = append(byWay[way], v.Marks)
	}
	for _, way := range slices.Sorted(maps.Keys(byWay)) {
		sightings := byWay[way]
		shared := sightings[0]
		for _, sighting := range sightings {
			shared = shared.And(sighting)
		}
		if len(violations) >= many && len(sightings) >= loud {
			needs = append(needs, shared)
		}
	}
	return needs
}
