package driver

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// recordingDelay is how long the gauge of in-flight events may lag.
const recordingDelay = 2 * time.Second

// gaugeMemory is what the gauge rules remember from step to step.
type gaugeMemory struct {
	pending map[series]drift
	plugin  [trace.QuotaPlugin + 1]drift
	// incoming is the last reading for active, backoff and parked.
	incoming [3]float64
	// idleAt is when the last attempt ended, or -1 while one is open; busy says that the gauge has not been checked since.
	idleAt time.Duration
	busy   bool
}

type series struct {
	name string
	pool trace.Place
}

// drift is how far a gauge may have been from the truth at its last reading. A
// gauge that is off is reported once and then rebased, so that its trace can go on.
//
// It is a range wherever the model's count is. A fault that hid in that range
// is not reported when it shows, since it would be blamed on the wrong step.
type drift struct{ least, most float64 }

// update takes a reading, and returns "high" or "low" if it is surely further off than before.
func (d *drift) update(want model.Range, got float64) (direction string) {
	now := drift{got - float64(want.Max), got - float64(want.Min)}
	switch {
	case now.least > max(d.most, 0):
		direction = "high"
	case now.most < min(d.least, 0), math.IsNaN(got):
		direction = "low"
	}
	*d = now
	return direction
}

// checkGauges returns at most one violation for each of the two gauges that count pods.
func (r *run) checkGauges(op trace.Op) (violations []Violation) {
	want := r.model.Gauges()
	for _, v := range [...]*Violation{r.checkPending(&want), r.checkPlugins(&want, op)} {
		if v == nil {
			continue
		}
		if r.opts.Detail {
			v.Details = r.gaugesDiff()
		}
		violations = append(violations, *v)
	}
	return violations
}

// checkPending names the last pool that is off, since one fault often skews two.
func (r *run) checkPending(want *model.Gauges) (v *Violation) {
	var worst trace.Place
	for _, reading := range r.seen.pending {
		key := series{reading.Series, reading.Pool}
		was := r.gauges.pending[key]
		now := was
		direction := now.update(want.Pending(reading.Pool), reading.Value)
		if now != was {
			if r.gauges.pending == nil {
				r.gauges.pending = map[series]drift{}
			}
			r.gauges.pending[key] = now
		}
		if direction != "" && reading.Pool > worst {
			worst = reading.Pool
			v = &Violation{
				ID:    rules.PendingGauge.ID(reading.Pool.String() + "-" + direction),
				About: pendingName(reading), Want: want.Pending(reading.Pool).String(), Got: number(reading.Value),
			}
		}
	}
	r.result.Tally.Checked[rules.PendingGauge] += min(len(r.seen.pending), 1)
	return v
}

func (r *run) checkPlugins(want *model.Gauges, op trace.Op) (v *Violation) {
	if !r.can.Has(profile.PluginGauge) {
		return nil
	}
	when := "-while-queued"
	switch op {
	case trace.Delete, trace.Withdraw:
		when = "-after-delete"
	case trace.Pop:
		when = "-after-pop"
	}
	for plugin, got := range r.seen.rejected {
		plugin := trace.Plugin(plugin)
		if direction := r.gauges.plugin[plugin].update(want.Plugin(plugin), got); direction != "" {
			v = &Violation{
				ID:    rules.PluginGauge.ID(direction + when),
				About: pluginName(plugin), Want: want.Plugin(plugin).String(), Got: number(got),
			}
		}
	}
	r.result.Tally.Checked[rules.PluginGauge]++
	return v
}

// checkIncoming reads the counter only after a pod has moved, since summing it is dear.
func (r *run) checkIncoming(entered [trace.Bound + 1]int) {
	rises := [...]int{entered[trace.Active], entered[trace.Backoff], entered[trace.Unschedulable] + entered[trace.Gated]}
	q, ok := r.queue.(target.IncomingCounter)
	if !ok || slices.Max(rises[:]) == 0 {
		return
	}
	r.result.Tally.Checked[rules.IncomingCounter]++
	last := r.gauges.incoming
	now := &r.gauges.incoming
	now[0], now[1], now[2] = q.Incoming()
	for i, pool := range [...]trace.Place{trace.Active, trace.Backoff, trace.Unschedulable} {
		if want := last[i] + float64(rises[i]); now[i] < want {
			symptom := "missed"
			if now[i] < last[i] {
				symptom = "fell"
			}
			r.flag(Violation{ID: rules.IncomingCounter.ID(symptom), About: "incoming." + pool.String(), Want: "at least " + number(want), Got: number(now[i])})
		}
	}
}

func (r *run) checkInFlightGauge() {
	q, ok := r.queue.(target.InFlightGauge)
	switch g := &r.gauges; {
	case !ok:
	case len(r.attempts) > 0:
		g.idleAt, g.busy = -1, true
	case g.idleAt < 0:
		g.idleAt = r.model.Now()
	case g.busy && r.model.Now() >= g.idleAt+recordingDelay:
		g.busy = false
		r.result.Tally.Checked[rules.InFlightGauge]++
		if got := q.InFlightEvents(); got != 0 {
			r.flag(Violation{ID: rules.InFlightGauge.ID("not-zero"), About: "in-flight events", Want: "0", Got: number(got)})
		}
	}
}

func pendingName(reading target.Reading) string {
	return fmt.Sprintf("%s.%s", cmp.Or(reading.Series, "pending"), reading.Pool)
}

func pluginName(plugin trace.Plugin) string { return "plugin." + plugin.String() }

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
