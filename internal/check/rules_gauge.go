package check

import (
	"strconv"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/trace"
)

// The rules about the metrics that count pods and events.
var (
	pendingGaugeRule = &Rule{
		Name:      "gauge/pending",
		Sentence:  "For each pool, the gauge of pending pods equals the number of pods in that pool.",
		invariant: true,
		Symptoms: []string{
			"active-high", "active-low", "backoff-high", "backoff-low", "unschedulable-high", "unschedulable-low",
			"gated-high", "gated-low", "incomplete-high", "incomplete-low", "pending-high", "pending-low",
		},
		Needs:         capability.PendingGauge,
		newGaugeCheck: newPendingGaugeCheck,
	}

	pluginGaugeRule = &Rule{
		Name:          "gauge/plugin",
		Sentence:      "A plugin's gauge of unschedulable pods counts each pod that the plugin rejected once, until the pod is popped or deleted.",
		invariant:     true,
		Symptoms:      []string{"high-after-delete", "high-after-pop", "high-while-queued", "low-after-delete", "low-after-pop", "low-while-queued"},
		Needs:         capability.PluginGauge,
		newGaugeCheck: newPluginGaugeCheck,
	}

	incomingRule = &Rule{
		Name:          "gauge/incoming",
		Sentence:      "The counter of incoming pods never decreases, and increases for a pool whenever a pod enters that pool.",
		Symptoms:      []string{"fell", "missed"},
		Needs:         capability.IncomingCounter,
		newGaugeCheck: newIncomingCheck,
	}

	inFlightGaugeRule = &Rule{
		Name:          "gauge/in-flight",
		Sentence:      "The gauge of in-flight events is zero once no pod has been in flight for two seconds.",
		invariant:     true,
		Symptoms:      []string{"not-zero"},
		Needs:         capability.InFlightGauge,
		newGaugeCheck: func() func(*pass) { return checkInFlightGauge },
	}
)

// newPluginGaugeCheck returns the check of gauge/plugin. If several plugins' gauges are wrong, it reports only the last.
func newPluginGaugeCheck() func(*pass) {
	var drifts [contract.NumPlugins]drift
	return func(p *pass) {
		p.countChecks(1)
		var last trace.Plugin
		var symptom string
		for plugin := range contract.NumPlugins {
			var direction string
			drifts[plugin], direction = drifts[plugin].after(p.gauges.Plugins[plugin], p.after.Rejected[plugin])
			if direction != "" {
				last, symptom = plugin, direction+symptomSuffix(p.step.Op)
			}
		}
		if symptom != "" {
			p.report(symptom, pluginName(last), p.gauges.Plugins[last].String(), formatNumber(p.after.Rejected[last]))
		}
	}
}

func symptomSuffix(op trace.Op) string {
	switch op {
	case trace.Delete, trace.Withdraw:
		return "-after-delete"
	case trace.Pop:
		return "-after-pop"
	default:
		return "-while-queued"
	}
}

func newIncomingCheck() func(*pass) {
	var last observation.Incoming
	return func(p *pass) {
		now := p.after.Incoming
		if now == nil {
			return
		}
		p.countChecks(1)
		checkIncoming(last, p.after.Listing.Entered(p.before.Listing), *now, func(pool trace.Place, want, got float64, fell bool) {
			symptom := "missed"
			if fell {
				symptom = "fell"
			}
			p.report(symptom, "incoming."+pool.String(), "at least "+formatNumber(want), formatNumber(got))
		})
		last = *now
	}
}

// checkIncoming calls tooLow for each counter that has risen by less than the number of arrivals in its pool.
func checkIncoming(last, entered, now observation.Incoming, tooLow func(pool trace.Place, want, got float64, fell bool)) {
	check := func(pool trace.Place, last, entered, now float64) {
		if now < last+entered {
			tooLow(pool, last+entered, now, now < last)
		}
	}
	check(trace.Active, last.Active, entered.Active, now.Active)
	check(trace.Backoff, last.Backoff, entered.Backoff, now.Backoff)
	check(trace.Unschedulable, last.Parked, entered.Parked, now.Parked)
}

func checkInFlightGauge(p *pass) {
	events := p.after.InFlightEvents
	if events == nil {
		return
	}
	p.countChecks(1)
	if *events != 0 {
		p.report("not-zero", "in-flight events", "0", formatNumber(*events))
	}
}

func pluginName(plugin trace.Plugin) string { return "plugin." + plugin.String() }

func formatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
