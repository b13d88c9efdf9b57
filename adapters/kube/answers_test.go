//go:build !scheduler && !plugins

package conformance

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/component-base/metrics/legacyregistry"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/target"
)

// answers holds what each value of a label stands for, in the three metrics of calls.
var (
	gateAnswers    = map[string]target.Answer{"Success": target.GateOpen, "UnschedulableAndUnresolvable": target.GateClosed, "Error": target.GateFailed}
	hintAnswers    = map[string]target.Answer{"Queue": target.HintQueue, "QueueSkip": target.HintSkip, "Error": target.HintFailed}
	preHintAnswers = map[string]target.Answer{"all_pods": target.PreHintAll, "narrowed": target.PreHintSome}
)

// callMetric is one of those, and its label that holds the answer.
type callMetric struct {
	prometheus.Collector
	label   string
	answers map[string]target.Answer
}

var callMetrics = sync.OnceValue(func() []callMetric {
	all := []callMetric{
		{metrics.PluginExecutionDuration, "status", gateAnswers},
		{metrics.FrameworkExtensionPointDuration, "status", gateAnswers},
	}
	// The first is not exported, and the second is not in every release.
	for name, m := range map[string]callMetric{
		"scheduler_queueing_hint_execution_duration_seconds": {label: "hint", answers: hintAnswers},
		"scheduler_pre_queueing_hint_evaluations_total":      {label: "result", answers: preHintAnswers},
	} {
		if found, err := gauges.Find(legacyregistry.Registerer(), name); err == nil {
			all = append(all, callMetric{found, m.label, m.answers})
		}
	}
	return all
})

func resetCalls() {
	for _, m := range callMetrics() {
		gauges.Reset(m.Collector)
	}
}

func (a *adapter) Calls() map[target.Call]int {
	a.recorder.FlushMetrics()
	calls := map[target.Call]int{{Answer: target.GateClosed}: 0, {Answer: target.GateFailed}: 0}
	for _, m := range callMetrics() {
		for _, series := range collect(m) {
			if answer, ok := m.answers[labelOf(series, m.label)]; ok {
				call := target.Call{Plugin: labelOf(series, "plugin"), Answer: answer}
				calls[call] += int(series.GetHistogram().GetSampleCount()) + int(series.GetCounter().GetValue())
			}
		}
	}
	delete(calls, target.Call{Answer: target.GateOpen})
	return calls
}
