package kueuetest

import (
	"maps"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"

	"github.com/queueconform/queueconform/adapters/objects"
)

// pacer is the scheduler's logger. It logs nothing, but is the only hook in a scheduling cycle.
//
// Kueue tries a blocked head of a StrictFIFO queue, or a waiting preemptor, every 10 ms for ever. Once the cycles repeat each
// other, the pacer spaces them out, which saves most of the CPU time.
type pacer struct {
	stopped <-chan struct{}
	// version returns the API server's latest resource version.
	version func() int
	// beforeCycle pauses the scheduler before it takes the heads of the queues. afterSnapshot pauses it before it tries a head.
	beforeCycle, afterSnapshot objects.Latch

	mu sync.Mutex
	// heads and earlierHeads are the workloads that this cycle and the last cycle have tried.
	heads, earlierHeads sets.Set[klog.ObjectRef]
	// repeats counts the cycles in a row that tried the same heads, with the API server at earlierVersion.
	repeats, earlierVersion int
}

// A workload can need a cycle for each flavor before anything is written.
const repeatsAtFullSpeed, slowCycle = 3, 700 * time.Millisecond

func (p *pacer) WithValues(pairs ...any) logr.LogSink {
	switch {
	case len(pairs) < 2:
	case pairs[0] == "schedulingCycle":
		if p.startCycle() > repeatsAtFullSpeed {
			sleep(p.stopped, slowCycle)
		}
		p.beforeCycle.Pause(p.stopped)
	case pairs[0] == "workload":
		if head, ok := pairs[1].(klog.ObjectRef); ok && p.addHead(head) {
			p.afterSnapshot.Pause(p.stopped)
		}
	}
	return p
}

func (p *pacer) startCycle() (repeats int) {
	version := p.version()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.repeats++; version != p.earlierVersion || !maps.Equal(p.heads, p.earlierHeads) {
		p.repeats = 0
	}
	p.heads, p.earlierHeads, p.earlierVersion = sets.New[klog.ObjectRef](), p.heads, version
	return p.repeats
}

func (p *pacer) sawCycle() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.heads != nil
}

// addHead reports whether the workload is the first of its cycle. The scheduler holds no lock at that point.
func (p *pacer) addHead(head klog.ObjectRef) (first bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.heads == nil {
		return false
	}
	first = len(p.heads) == 0
	p.heads.Insert(head)
	return first
}

func (p *pacer) WithName(string) logr.LogSink { return p }
func (*pacer) Init(logr.RuntimeInfo)          {}
func (*pacer) Enabled(int) bool               { return false }
func (*pacer) Info(int, string, ...any)       {}
func (*pacer) Error(error, string, ...any)    {}

// sleep is like time.Sleep, but returns as soon as stopped is closed.
func sleep(stopped <-chan struct{}, d time.Duration) {
	select {
	case <-time.After(d):
	case <-stopped:
	}
}
