package driver

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// run is one trace on one queue.
type run struct {
	target  target.Target
	can     profile.Capability
	trace   trace.Trace
	opts    Options
	config  target.Config
	queue   target.Queue
	model   *model.Model
	cluster *cluster
	cast    *cast
	// epoch is the model's time zero.
	epoch time.Time

	// taken holds the steps so far, and goes on into the drain.
	taken    []trace.Step
	pop      *runningPop
	attempts []openAttempt
	endGroup func(trace.Outcome) error
	seen     observation
	gauges   gaugeMemory

	result Result
	// ended says that a rule has fired after which model and target have parted ways.
	ended       bool
	draining    bool
	unmet       *Violation
	unexplained *batch
	// judgeFrom is the index of the first step whose violations count.
	judgeFrom int
	// framed counts the violations that frames already show.
	framed int

	closed, blockedAtClose, shutDownEnded bool

	logMu sync.Mutex
	log   []string

	// These are read by the watchdog.
	begun, beats atomic.Int64
	crash        atomic.Pointer[Violation]
}

func (d *Driver) newRun(t trace.Trace, features trace.Features, opts Options) *run {
	t.Features, t.Finding = features, ""
	r := &run{
		target:  d.target,
		can:     d.Profile.Capabilities,
		trace:   t,
		opts:    opts,
		model:   model.New(t.Settings, features, d.target.Traits),
		cluster: newCluster(),
		cast:    newCast(&schedule{seed: t.Schedule}),
		taken:   make([]trace.Step, 0, len(t.Steps)+drainRoom),
	}
	r.config = target.Config{
		Settings: t.Settings,
		Features: features,
		Plugins:  r.cast.plugins(),
		Nodes:    nodesOf(t),
		Clock:    yieldingClock{yield: r.cast.yield},
		Yield:    r.cast.yield,
		Publish:  r.cluster.publish,
		Log:      r.note,
	}
	return r
}

func nodesOf(t trace.Trace) (nodes []string) {
	add := func(node string) {
		if node != "" && !slices.Contains(nodes, node) {
			nodes = append(nodes, node)
		}
	}
	for i := range t.Steps {
		add(t.Steps[i].Node)
		for _, claim := range t.Steps[i].Expectations {
			if claim.Subject == trace.NominatedPods {
				add(claim.Name)
			}
		}
	}
	return nodes
}

// open constructs the queue, and starts the model's clock on a whole second.
func (r *run) open() error {
	err := r.construct()
	time.Sleep(time.Until(time.Now().Add(time.Second - 1).Truncate(time.Second)))
	r.epoch = time.Now()
	return err
}

func (r *run) construct() error {
	q, err := r.target.New(r.config)
	if err != nil {
		return fmt.Errorf("the target's New failed: %w", err)
	}
	if v := reflect.ValueOf(q); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return errors.New("the target's New returned a nil queue and no error; return your adapter")
	}
	r.queue, r.closed = q, false
	return nil
}

func (r *run) playSteps() {
	for rest := r.trace.Steps; len(rest) > 0 && !r.over(); {
		b := r.nextBatch(rest)
		rest = rest[len(b.steps):]
		r.begun.Add(int64(len(b.steps)))
		r.take(b)
	}
}

func (r *run) play() {
	r.playSteps()
	r.drain()
	if r.unmet != nil && len(r.result.Violations) == 0 {
		r.result.Violations = append(r.result.Violations, *r.unmet)
	}
}

func (r *run) over() bool { return r.ended || r.closed || r.crash.Load() != nil }

// take runs one step, or several at once, and judges what follows.
func (r *run) take(b batch) {
	r.beats.Add(1)
	r.taken = append(r.taken, b.steps...)
	r.log = nil
	switch step := b.steps[0]; {
	case step.Op == trace.Expect:
		r.expect(step)
	case len(b.steps) > 1 || r.model.Popping() && r.model.Applies(step) && requeues(step):
		r.takeAtOnce(b)
	case r.model.Applies(step):
		r.takeAlone(step)
	default:
		r.idle(len(r.taken) - 1)
		r.finishStep(step, model.Tick)
	}
	r.model.Count(&r.result.Tally.Conditions)
	if r.opts.Detail {
		r.addFrame(b.steps)
	}
}

func (r *run) idle(index int) {
	if index < len(r.trace.Steps) {
		r.result.Idle = append(r.result.Idle, index)
	}
}

func (r *run) takeAlone(step trace.Step) {
	r.result.Tally.Steps++
	if step.Op == trace.Assume {
		r.assume(step)
	} else {
		call := r.prepare(step)
		r.model.Apply(step)
		r.checkError(step.Op, call())
	}
	r.finishStep(step, step.Duration+model.Tick)
}

// finishStep lets a step's time pass and judges the outcome, unless the trace is over.
func (r *run) finishStep(step trace.Step, d time.Duration) {
	if !r.over() {
		r.settle(d)
	}
	if !r.over() {
		r.judge(step)
	}
}

// settle lets time pass for the target, and then for the model.
func (r *run) settle(d time.Duration) {
	r.sleep(d)
	synctest.Wait()
	if pop := r.finishedPop(); pop != nil {
		r.model.Advance(pop.at.Sub(r.epoch) - r.model.Now())
		r.checkPop(pop)
	}
	r.model.Advance(time.Since(r.epoch) - r.model.Now())
}

// sleep goes a minute at a time, to show the watchdog that a long advance is getting somewhere.
func (r *run) sleep(d time.Duration) {
	for ; d > 0; d -= time.Minute {
		time.Sleep(min(d, time.Minute))
		r.beats.Add(1)
	}
}

// shutDown closes the queue, and gives goroutines that are asleep time to notice.
func (r *run) shutDown() {
	if r.queue != nil && !r.closed {
		r.closed = true
		r.queue.Close()
	}
	r.sleep(time.Minute)
	if r.pop != nil && r.crash.Load() == nil {
		r.result.Tally.Checked[rules.CloseReleases]++
		if r.blockedAtClose = r.finishedPop() == nil; r.blockedAtClose && !r.ended {
			r.breach(Violation{ID: rules.CloseReleases.ID("blocked"), About: "pop after Close", Want: "a return", Got: "still blocked"})
		}
	}
	r.shutDownEnded = true
}

func (r *run) note(line string) {
	r.logMu.Lock()
	defer r.logMu.Unlock()
	r.log = append(r.log, line)
}

// breach records a violation that ends the trace.
func (r *run) breach(v Violation) {
	if !r.ended {
		r.ended = true
		r.flag(v)
	}
}

// flag records a violation, once for each id.
func (r *run) flag(v Violation) {
	if len(r.taken) > r.judgeFrom && r.result.Find(v.ID) == nil {
		r.result.Violations = append(r.result.Violations, r.complete(v))
	}
}

// complete adds the trace so far, and what the target logged during this step.
func (r *run) complete(v Violation) Violation {
	v.Trace = r.trace
	if ruleOf(v) != rules.Drain {
		v.Trace.Steps = slices.Clip(r.taken)
	}
	r.logMu.Lock()
	defer r.logMu.Unlock()
	for _, line := range r.log {
		v.Details += "the target logged: " + line + "\n"
	}
	v.Details = strings.TrimSpace(v.Details)
	return v
}
