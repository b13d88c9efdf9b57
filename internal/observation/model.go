package observation

import (
	"iter"
	"slices"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Listed implements [model.Observation].
func (o *Observation) Listed() iter.Seq[model.ListedPod] {
	return func(yield func(model.ListedPod) bool) {
		for i, member := range o.Listing {
			if !yield(model.ListedPod{Name: member.Name, Place: member.Place, Duplicate: slices.Contains(o.Listing[:i], member)}) {
				return
			}
		}
	}
}

// PlacesOf implements [model.Observation].
func (o *Observation) PlacesOf(pod string) (places []trace.Place) {
	for _, member := range o.Listing.Of(pod) {
		places = append(places, member.Place)
	}
	return places
}

// PoolGauges implements [model.Observation].
func (o *Observation) PoolGauges() iter.Seq2[trace.Place, float64] {
	return func(yield func(trace.Place, float64) bool) {
		for _, reading := range o.Pending {
			if !yield(reading.Pool, reading.Value) {
				return
			}
		}
	}
}

// CountsRejections implements [model.Observation].
func (o *Observation) CountsRejections() bool { return o.Rejected != [contract.NumPlugins]float64{} }

// IsShelved implements [model.Observation].
func (o *Observation) IsShelved(pod string) bool { return slices.Contains(o.Shelved, pod) }

// MustWake implements [model.Observation].
func (o *Observation) MustWake(pod string) bool { return slices.Contains(o.Woken, pod) }
