package docs

import (
	"fmt"
	"slices"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// adapter completes the snippets' methods to a working target, with impl as its queue.
type adapter struct {
	implAdapter
	q namedQueues
}

type implAdapter interface {
	target.Queue
	target.Updater
	target.Notifier
	target.Lister
}

// pending is a gauge with the labels queue and priority, which counts the pods of the latest adapter.
var pending prometheus.Collector

func newAdapter(config target.Config) (target.Queue, error) {
	q, err := impl.Target().New(config)
	if err != nil {
		return nil, err
	}
	a := adapter{q.(implAdapter), namedQueues{}}
	gauge := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "pending"}, []string{"queue", "priority"})
	pending = collectorFunc(func(metrics chan<- prometheus.Metric) {
		gauge.Reset()
		for _, member := range a.List() {
			if pod := config.Lookup(member.Name); pod != nil {
				gauge.WithLabelValues(member.Place.String(), fmt.Sprint(*pod.Spec.Priority)).Inc()
			}
		}
		gauge.Collect(metrics)
	})
	return a, nil
}

// namedQueues is what the custom steps act on. It maps a queue's name to whether the queue is strict.
type namedQueues map[string]bool

func (namedQueues) Resync() error                             { return nil }
func (n namedQueues) HasQueue(name string) bool               { _, ok := n[name]; return ok }
func (n namedQueues) AddQueue(name string, strict bool) error { n[name] = strict; return nil }

func TestCustomStepsAndLabelledGauge(t *testing.T) { props.Check(t, myTarget, props.Out(t.TempDir())) }

// stack pops the pod that was added or failed last.
type stack struct{ pods []*v1.Pod }

func (s *stack) Add(pod *v1.Pod) error { s.pods = append(s.pods, pod); return nil }
func (s *stack) Close()                {}

func (s *stack) Delete(pod *v1.Pod) error {
	s.pods = slices.DeleteFunc(s.pods, func(other *v1.Pod) bool { return other.UID == pod.UID })
	return nil
}

func (s *stack) Pop() (*target.Attempt, error) {
	if len(s.pods) == 0 {
		return nil, nil
	}
	pod := s.pods[len(s.pods)-1]
	s.pods = s.pods[:len(s.pods)-1]
	return &target.Attempt{Pod: pod, Fail: func(f target.Failure) error {
		if len(f.Plugins) > 0 {
			return nil // A rejected pod stays parked, since this queue has no events and no timeout.
		}
		return s.Add(f.Pod)
	}}, nil
}

func TestCompare(t *testing.T) {
	traits := newestFirst
	traits.NoGates, traits.NoHints, traits.NoBackoff, traits.NoTimeout = true, true, true, true
	newStack := func(target.Config) (target.Queue, error) { return &stack{}, nil }
	props.Check(t, target.Target{New: newStack, Traits: traits}, props.Out(t.TempDir()))
}

func TestOptions(t *testing.T) {
	props.Check(t, impl.Target(), props.Invariants(), props.Known("gauge/pending:gated-low"), props.KnownDir(t.TempDir()),
		props.Set("max-backoff", "10s"), props.Feature(trace.PopFromBackoff, false), props.AllFeatures(), props.Concurrent(),
		props.Without("activate"), props.Skip("crash/leak"), props.NoCorpus(), props.Out(t.TempDir()))
}

func TestTracesOfAQueueOfKeys(t *testing.T) {
	traces := props.Traces(t, target.Target{New: func(target.Config) (target.Queue, error) { return &stack{}, nil }, Traits: keyTraits})
	rapid.Check(t, func(t *rapid.T) {
		if tr := traces.Draw(t, "trace"); tr.Len() == 0 {
			t.Fatal("the trace is empty")
		}
	})
}

func TestEncodeAndDecode(t *testing.T) {
	want := trace.Trace{Settings: trace.DefaultSettings(), Steps: []trace.Step{{Op: trace.Add, Pod: "a"}, {Op: trace.Pop}}}
	if got := fuzz.Decode(fuzz.Encode(want)); fmt.Sprint(got.Steps) != fmt.Sprint(want.Steps) {
		t.Errorf("got\n%s", got)
	}
}

func TestGauges(t *testing.T) {
	registry, depth := prometheus.NewRegistry(), prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "depth"}, []string{"queue"})
	registry.MustRegister(depth)
	depth.WithLabelValues("active").Set(2)
	found, err := gauges.Find(registry, "depth")
	if err != nil {
		t.Fatal(err)
	}
	before := gauges.Sum(found, prometheus.Labels{"queue": "active"})
	if gauges.Reset(found); before != 2 || gauges.Sum(found, nil) != 0 {
		t.Errorf("the sum is %v before Reset, and %v after", before, gauges.Sum(found, nil))
	}
	if lengths := gauges.Lengths(&stack{pods: make([]*v1.Pod, 3)}); lengths["pods"] != 3 {
		t.Errorf("the lengths are %v", lengths)
	}
}

func TestNameOf(t *testing.T) {
	pod := &v1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "other", Name: "a", Labels: map[string]string{target.GroupLabel: "g"}}}
	if got := target.NameOf(pod); got != "other/a" {
		t.Errorf("got %q", got)
	}
}

type collectorFunc func(chan<- prometheus.Metric)

func (f collectorFunc) Collect(metrics chan<- prometheus.Metric) { f(metrics) }
func (f collectorFunc) Describe(descs chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(f, descs)
}
