package kube

import (
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/component-base/metrics/legacyregistry"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/target"
)

// These tables translate the label values of the metrics that count calls to PreEnqueue plugins, hints and pre-queueing hints.
var (
	gateAnswers    = map[string]target.Answer{"Success": target.GateOpen, "UnschedulableAndUnresolvable": target.GateClosed, "Error": target.GateFailed}
	hintAnswers    = map[string]target.Answer{"Queue": target.HintQueue, "QueueSkip": target.HintSkip, "Error": target.HintFailed}
	preHintAnswers = map[string]target.Answer{"all_pods": target.PreHintAll, "narrowed": target.PreHintSome}
)

// callMetric is a metric that counts calls to plugins. label names its label that holds the plugin's answer.
type callMetric struct {
	prometheus.Collector
	label   string
	answers map[string]target.Answer
}

// callMetrics is filled in by the first call of resetCalls.
var callMetrics []callMetric

func resetCalls() error {
	if callMetrics == nil {
		hints, err := gauges.Find(legacyregistry.Registerer(), "scheduler_queueing_hint_execution_duration_seconds")
		if err != nil {
			return err
		}
		callMetrics = []callMetric{
			{metrics.PluginExecutionDuration, "status", gateAnswers},
			{metrics.FrameworkExtensionPointDuration, "status", gateAnswers},
			{hints, "hint", hintAnswers},
		}
		// Releases without pre-queueing hints lack this metric.
		if preHints, err := gauges.Find(legacyregistry.Registerer(), "scheduler_pre_queueing_hint_evaluations_total"); err == nil {
			callMetrics = append(callMetrics, callMetric{preHints, "result", preHintAnswers})
		}
	}
	for _, m := range callMetrics {
		gauges.Reset(m.Collector)
	}
	return nil
}

func (a *adapter) Calls() map[target.Call]int {
	a.recorder.FlushMetrics()
	calls := map[target.Call]int{{Answer: target.GateClosed}: 0, {Answer: target.GateFailed}: 0}
	for _, m := range callMetrics {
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
