package check

import (
	"strconv"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/trace"
)

// The rules of the metrics.
var (
	PendingGauge = &Rule{
		Name:      "gauge/pending",
		Sentence:  "The pending gauge of each pool equals the number of pods in it.",
		Invariant: true,
		Symptoms: []string{
			"active-high", "active-low", "backoff-high", "backoff-low", "unschedulable-high", "unschedulable-low",
			"gated-high", "gated-low", "incomplete-high", "incomplete-low", "pending-high", "pending-low",
		},
		Needs: capability.PendingGauge,
		Gauge: pendingGauge,
	}

	PluginGauge = &Rule{
		Name:      "gauge/plugin",
		Sentence:  "A plugin's gauge counts each queued pod that it rejected once, until the pod is popped or deleted.",
		Invariant: true,
		Symptoms:  []string{"high-after-delete", "high-after-pop", "high-while-queued", "low-after-delete", "low-after-pop", "low-while-queued"},
		Needs:     capability.PluginGauge,
		Gauge:     pluginGauge,
	}

	IncomingCounter = &Rule{
		Name:     "gauge/incoming",
		Sentence: "The incoming counter never falls, and rises for a pool when a pod enters it.",
		Symptoms: []string{"fell", "missed"},
		Needs:    capability.IncomingCounter,
		Gauge:    incomingCounter,
	}

	InFlightGauge = &Rule{
		Name:      "gauge/in-flight",
		Sentence:  "The gauge of in-flight events is zero once nothing has been in flight for two seconds.",
		Invariant: true,
		Symptoms:  []string{"not-zero"},
		Needs:     capability.InFlightGauge,
		Gauge:     func() func(*Pass) { return inFlightGauge },
	}
)

// pluginGauge names only the last plugin that is off.
func pluginGauge() func(*Pass) {
	var drifts [contract.NumPlugins]drift
	return func(p *Pass) {
		p.Checked(1)
		var last trace.Plugin
		var symptom string
		for plugin := range contract.NumPlugins {
			var direction string
			drifts[plugin], direction = drifts[plugin].after(p.Gauges.Plugins[plugin], p.After.Rejected[plugin])
			if direction != "" {
				last, symptom = plugin, direction+occasion(p.Step.Op)
			}
		}
		if symptom != "" {
			p.Report(symptom, pluginName(last), p.Gauges.Plugins[last].String(), number(p.After.Rejected[last]))
		}
	}
}

func occasion(op trace.Op) string {
	switch op {
	case trace.Delete, trace.Withdraw:
		return "-after-delete"
	case trace.Pop:
		return "-after-pop"
	default:
		return "-while-queued"
	}
}

func incomingCounter() func(*Pass) {
	var last observation.Incoming
	return func(p *Pass) {
		now := p.After.Incoming
		if now == nil {
			return
		}
		p.Checked(1)
		checkIncoming(last, p.After.Listing.Entered(p.Before.Listing), *now, func(pool trace.Place, want, got float64, fell bool) {
			symptom := "missed"
			if fell {
				symptom = "fell"
			}
			p.Report(symptom, "incoming."+pool.String(), "at least "+number(want), number(got))
		})
		last = *now
	}
}

// checkIncoming calls short for each counter that has risen by less than what has entered its pool.
func checkIncoming(last, entered, now observation.Incoming, short func(pool trace.Place, want, got float64, fell bool)) {
	check := func(pool trace.Place, last, entered, now float64) {
		if now < last+entered {
			short(pool, last+entered, now, now < last)
		}
	}
	check(trace.Active, last.Active, entered.Active, now.Active)
	check(trace.Backoff, last.Backoff, entered.Backoff, now.Backoff)
	check(trace.Unschedulable, last.Parked, entered.Parked, now.Parked)
}

func inFlightGauge(p *Pass) {
	events := p.After.InFlightEvents
	if events == nil {
		return
	}
	p.Checked(1)
	if *events != 0 {
		p.Report("not-zero", "in-flight events", "0", number(*events))
	}
}

func pluginName(plugin trace.Plugin) string { return "plugin." + plugin.String() }

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
