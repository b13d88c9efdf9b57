package kueuetest

import (
	"fmt"
	"slices"
	"strings"

	dto "github.com/prometheus/client_model/go"
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/target"
)

// gaugeRule compares Kueue's gauges with the objects. The symptom in a finding's id is the gauge's name, followed by "left" if
// the gauge is about an object or a quota that no longer exists.
var gaugeRule = target.Rule[*cluster]{
	RuleInfo:  target.RuleInfo{Name: "gauge/objects", Sentence: "Once Kueue is at rest, its gauges agree with the objects, and are gone or zero once the objects are gone."},
	AfterStep: whenAtRest((*cluster).checkGauges),
	AtEnd:     ifDrained(whenAtRest((*cluster).checkGauges)),
}

// series names one gauge of one object. It leaves out the labels that only split a number into parts, such as a workload's status.
type series struct {
	gauge, object string
	quota         flavorResource
	// cohort is the label of that name on a ClusterQueue's gauge, which goes stale when the queue moves.
	cohort string
}

func (s series) String() string {
	text := fmt.Sprintf("kueue_%s of %s", s.gauge, s.object)
	if s.cohort != "" {
		text += " in " + s.cohort
	}
	if s.quota.flavor != "" {
		text += ", for " + s.quota.String()
	}
	return text
}

func (c *cluster) checkGauges() target.Result {
	families, err := c.gauges.Gather()
	if err != nil {
		return target.Result{Inconclusive: "Kueue's metrics cannot be gathered: " + err.Error()}
	}
	got, want := seriesOf(families), c.expectedGauges()
	known := sets.New[string]()
	for s := range want {
		known.Insert(s.gauge, s.object)
	}
	var wrong []reading
	for s := range sets.KeySet(got).Union(sets.KeySet(want)) {
		value, expected := want[s]
		// No value is expected of a gauge that follows from Kueue's policy, such as a weighted share, as long as its object exists.
		if value == rounded(got[s]) || value == anyValue || !known.Has(s.gauge) && known.Has(s.object) {
			continue
		}
		r := reading{[]string{s.gauge}, s.object, s.String(), value, got[s]}
		if !expected {
			r.symptom = append(r.symptom, "left")
		}
		wrong = append(wrong, r)
	}
	slices.SortFunc(wrong, func(a, b reading) int { return strings.Compare(a.what, b.what) })
	result, earlier := target.Result{Checks: len(want)}, c.wrong.gauges
	c.wrong.gauges = sets.New[string]()
	for _, r := range wrong {
		// A gauge is usually wrong for the same reason as a status, or as another gauge of its object or of the same step.
		if c.wrong.gauges.Insert(r.object); len(c.wrong.statuses) == 0 && !earlier.Has(r.object) && len(result.Readings) == 0 {
			result.Readings = append(result.Readings, r.violation())
		}
	}
	return result
}

func seriesOf(families []*dto.MetricFamily) map[series]float64 {
	values := map[series]float64{}
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			s := series{gauge: strings.TrimPrefix(family.GetName(), "kueue_")}
			for _, label := range metric.GetLabel() {
				switch label.GetName() {
				case "cluster_queue", "name":
					s.object = label.GetValue()
				case "cohort":
					s.cohort = label.GetValue()
				case "flavor":
					s.quota.flavor = kueue.ResourceFlavorReference(label.GetValue())
				case "resource":
					s.quota.resource = v1.ResourceName(label.GetValue())
				}
			}
			if s.object == "" {
				s.object, s.cohort = s.cohort, ""
			}
			if s.object != "" {
				values[s] += metric.GetGauge().GetValue()
			}
		}
	}
	return values
}

// anyValue is expected of a cohort that is part of a cycle, and so has no subtree.
const anyValue = -1

func (c *cluster) expectedGauges() map[series]float64 {
	want, all, tree := map[series]float64{}, censusOf(c.server), quotaTreeOf(c.server)
	addCounts := func(prefix, name string, queue *counts) {
		want[series{gauge: prefix + "pending_workloads", object: name}] = float64(queue.pending)
		want[series{gauge: prefix + "reserving_active_workloads", object: name}] = float64(queue.admitted)
		want[series{gauge: prefix + "admitted_active_workloads", object: name}] = float64(queue.admitted)
	}
	for name, queue := range all.localQueues {
		addCounts("local_queue_", name, queue)
	}
	for name, queue := range all.clusterQueues {
		addCounts("", name, queue)
		want[series{gauge: "cluster_queue_status", object: name}] = 1
		n, cohort := tree.queues[name], ""
		if n.parent != nil {
			cohort = n.parent.name
		}
		for fr, nominal := range n.nominalQuotas() {
			want[series{"cluster_queue_nominal_quota", name, fr, cohort}] = asFloat(nominal)
			want[series{"cluster_queue_resource_reservation", name, fr, cohort}] = asFloat(queue.used[fr])
			want[series{"cluster_queue_resource_usage", name, fr, cohort}] = asFloat(queue.used[fr])
		}
	}
	for name, cohort := range tree.cohorts {
		s := series{gauge: "cohort_subtree_admitted_active_workloads", object: name}
		if want[s] = anyValue; cohort.root() != nil {
			want[s] = float64(cohort.admittedInSubtree())
		}
	}
	return want
}
