package check

import (
	"cmp"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// census says what the pending gauges should count.
type census struct {
	totals  *[contract.NumPlaces]model.Range
	counted func(pool trace.Place) []model.Rank
}

// compare calls each with every series and its range: first those with labels, and then the totals.
func (c census) compare(seen *observation.Observation, each func(target.Reading, model.Range)) {
	for _, reading := range seen.Pending {
		if reading.Label != "" {
			each(reading, c.share(reading, seen.Labels))
		}
	}
	for _, total := range seen.Totals() {
		each(total, c.totals[total.Pool])
	}
}

// share bounds a labelled series from above. If it is too low, another is too high or the sum is too low.
func (c census) share(reading target.Reading, labels target.Labeller) (share model.Range) {
	if labels == nil || reading.Value == 0 {
		return model.Range{Max: c.totals[reading.Pool].Max}
	}
	for _, rank := range c.counted(reading.Pool) {
		if labels.Counts(reading, rank) {
			share.Max++
		}
	}
	return share
}

// pendingGauge names only the last pool that is off, since one fault often skews two.
func pendingGauge() func(*Pass) {
	// Most traces never put anything here.
	drifts := map[target.Reading]drift{}
	return func(p *Pass) {
		p.Checked(min(len(p.After.Pending), 1))
		var last struct {
			target.Reading
			want    model.Range
			symptom string
		}
		p.census.compare(p.After, func(reading target.Reading, want model.Range) {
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
			p.Report(last.symptom, pendingName(last.Reading), last.want.String(), number(last.Value))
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
