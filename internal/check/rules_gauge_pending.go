package check

import (
	"cmp"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// poolCounts is the model's view of the pools: how many pods each holds, and which pods those are.
type poolCounts struct {
	totals  *[contract.NumPlaces]model.Range
	counted func(pool trace.Place) []model.Rank
}

// compare calls each with every pending gauge reading and its allowed range: first the labelled series, and then the totals.
func (c poolCounts) compare(seen *observation.Observation, each func(target.Reading, model.Range)) {
	var counted [contract.NumPlaces][]model.Rank
	for _, reading := range seen.Pending {
		switch {
		case reading.Label == "":
		case seen.Labels == nil || reading.Value == 0:
			each(reading, model.Range{Max: c.totals[reading.Pool].Max})
		default:
			if counted[reading.Pool] == nil {
				counted[reading.Pool] = c.counted(reading.Pool)
			}
			each(reading, labelRange(reading, seen.Labels, counted[reading.Pool]))
		}
	}
	for _, total := range seen.Totals(make([]target.Reading, 0, 4)) {
		each(total, c.totals[total.Pool])
	}
}

// labelRange returns the allowed range of a labelled series. It needs no lower bound: if a series is too low, then either another
// series is too high or the total is too low.
func labelRange(reading target.Reading, labels target.Labeller, inPool []model.Rank) (allowed model.Range) {
	for _, rank := range inPool {
		if labels.Counts(reading, rank) {
			allowed.Max++
		}
	}
	return allowed
}

// newPendingGaugeCheck returns the check of gauge/pending. It reports only the last wrong pool, because one bug often affects two.
func newPendingGaugeCheck() func(*pass) {
	// The key is a reading with its Value set to zero. The map stays empty while every gauge is right.
	drifts := map[target.Reading]drift{}
	return func(p *pass) {
		p.countChecks(min(len(p.after.Pending), 1))
		var last struct {
			target.Reading
			want    model.Range
			symptom string
		}
		p.pools.compare(p.after, func(reading target.Reading, want model.Range) {
			if len(drifts) == 0 && exactly(want, reading.Value) {
				return
			}
			series := reading
			series.Value = 0
			was := drifts[series]
			now, direction := was.after(want, reading.Value)
			if now != was {
				drifts[series] = now
			}
			if direction != "" && reading.Pool > last.Pool {
				last.Reading, last.want, last.symptom = reading, want, reading.Pool.String()+"-"+direction
			}
		})
		if last.symptom != "" {
			p.report(last.symptom, pendingName(last.Reading), last.want.String(), formatNumber(last.Value))
		}
	}
}

func pendingName(reading target.Reading) string {
	name := cmp.Or(reading.Series, "pending") + "." + reading.Pool.String()
	if reading.Label != "" {
		return name + "{" + reading.Label + "}"
	}
	return name
}
