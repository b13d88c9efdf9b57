package driver

import (
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// judge applies every rule to the state in which a step left the target.
func (r *run) judge(step trace.Step) {
	before := r.seen
	r.seen = r.observe()
	if v := r.disagreement(r.model, step.Op, &before); v != nil {
		if r.opts.Detail {
			v.Details = r.placesDiff()
		}
		r.breach(*v)
		return
	}
	for _, v := range r.checkGauges(step.Op) {
		r.flag(v)
	}
	r.checkIncoming(r.countMoves(&before))
	r.checkInFlightGauge()
}

// disagreement narrows a model by the last observation, and returns the first
// thing in it that the model cannot accept. Gauges are left out.
func (r *run) disagreement(m *model.Model, op trace.Op, before *observation) *Violation {
	if r.can.Has(profile.Listing) {
		if v := r.checkPlaces(m, op, before); v != nil {
			return v
		}
	}
	if r.can.Has(profile.Nominees) && (len(r.config.Nodes) > 0 || len(r.seen.nominees) > 0) {
		if v := r.checkNodes(m); v != nil {
			return v
		}
	}
	if r.pop != nil && m.Poppable() {
		v := r.popBlocked("still blocked")
		return &v
	}
	return nil
}

// countMoves tallies the pods that changed place, and returns how many entered each.
func (r *run) countMoves(before *observation) (entered [trace.Bound + 1]int) {
	if !r.can.Has(profile.Listing) {
		return entered
	}
	tally := &r.result.Tally
	tally.Checked[rules.OnePlace]++
	if len(r.attempts) > 0 {
		tally.Checked[rules.InFlight]++
	}
	for _, member := range r.seen.members {
		if from, to := before.place(member.Name), member.Place; from != to && to == r.seen.place(member.Name) {
			tally.Moves[from][to]++
			if !from.Parked() || !to.Parked() {
				entered[to]++
			}
		}
	}
	for _, member := range before.members {
		if r.seen.place(member.Name) == trace.Gone {
			tally.Moves[member.Place][trace.Gone]++
		}
	}
	return entered
}
