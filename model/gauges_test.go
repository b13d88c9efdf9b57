package model

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// gauges describes the gauges that may be above zero.
func gauges(m *Model) string {
	var list []string
	add := func(name string, r Range) {
		if r.Max > 0 {
			list = append(list, name+" "+r.String())
		}
	}
	g := m.Gauges()
	for place := range contract.NumPlaces {
		if place.Queued() {
			add(place.String(), g.Pending(place))
		}
	}
	for plugin := range trace.FakePlugins.All() {
		add(plugin.String(), g.Plugin(plugin))
	}
	return strings.Join(list, ", ")
}

func TestGauges(t *testing.T) {
	table{
		"add a; add b; add c hold":        "active 2, gated 1, hold 1",
		inFlight:                          "",
		inFlight + "fail a fit affinity":  "unschedulable 1, fit 1, affinity 1",
		backingOff:                        "backoff 1, fit 1",
		backingOff + "pop":                "",
		backingOff + "delete a":           "",
		backingOff + "advance 1500ms":     "active 0 to 1, backoff 0 to 1, fit 1",
		"add a hold; activate a":          "gated 1, hold 1",
		"add a gates hold":                "gated 1, gates 0 to 1, hold 0 to 1",
		inFlight + "assume a n1":          "",
		twoMembers + "add c group=h":      "active 2, incomplete 1",
		twoMembers + "add c group=g hold": "gated 3, hold 1",
		groupInFlight + "fail a fit":      "pending 1, fit 1",
	}.check(t, Traits{}, gauges)
}
