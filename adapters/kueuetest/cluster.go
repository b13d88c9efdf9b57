package kueuetest

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"
	config "sigs.k8s.io/kueue/apis/config/v1beta2"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// cluster is the adapter: an API server, one instance of Kueue, and a stand-in for the job controllers.
type cluster struct {
	*setup
	// server and instance are replaced by a restart.
	server *apiserver.Server
	*instance
	fairSharing *config.FairSharing
	journal     journal
	history     history
	cfg         target.Config
	// evictionsLag says that the stand-in job controller does not stop evicted workloads.
	evictionsLag bool
	finishedJobs []types.UID
	// disturbedSince is when the present lag began, or zero. patience is how much longer than usual the next settle must wait.
	disturbedSince time.Time
	patience       time.Duration
	// atRest says that nothing is held back, and Kueue had nothing left to do after the last step.
	atRest bool
	// idle says that the last step did nothing, so there is nothing new to check.
	idle bool
	// drained says that the trace is over, and that it ended during a lag.
	drained bool
	// cause names the last step, as in "ResourceFlavorUpdate".
	cause string
	// wrong holds the statuses and gauges that were wrong after the last step, so that each is reported only when it goes wrong.
	wrong wrongReadings
	// unchecked, if set, says why the trace cannot have a verdict.
	unchecked string
}

func newCluster(s *setup, cfg target.Config) (*cluster, error) {
	firstPanic.Store(nil)
	c := &cluster{setup: s, server: s.newServer(), fairSharing: s.fairSharing, cfg: cfg}
	// Each object needs a few writes when Kueue starts. The few objects of a trace come to rest long before this limit.
	c.journal.wrote, c.journal.mostWrites = make(chan struct{}, 1), 250+6*len(s.initial)
	for _, o := range s.initial {
		if err := c.server.Add(s.resourceOf(o), apiserver.Clone(o)); err != nil {
			return nil, err
		}
	}
	for _, note := range s.notes {
		c.journal.note(note)
	}
	if err := c.start(startOptions{}); err != nil {
		return nil, err
	}
	c.settle()
	c.checkHooks()
	return c, nil
}

// checkHooks notices a fork in which the suite cannot find Kueue's scheduling cycle or a controller. Lags would do nothing there.
func (c *cluster) checkHooks() {
	if !c.pacer.sawCycle() {
		c.unchecked = `the suite cannot delay this Kueue's scheduler, which no longer logs each cycle with the key "schedulingCycle"`
	}
	for _, name := range controllerNames {
		if !c.handlers.found[name] {
			c.unchecked = "the suite cannot delay this Kueue's controller for " + name + ", whose type or package has been renamed"
		}
	}
}

// start replaces Kueue, as after a crash. The old instance keeps the old server, so that its late writes never land.
func (c *cluster) start(options startOptions) (err error) {
	c.server = c.server.Copy()
	c.Close()
	options.fairSharing, c.wrong.gauges = c.fairSharing, nil
	if c.instance, err = newInstance(c.api, c.server, options); err == nil {
		c.server.Intercept(c.interceptor(c.server, c.instance))
	}
	return err
}

// Close implements [target.System].
func (c *cluster) Close() {
	if c.instance != nil {
		c.stop()
		c.instance = nil
	}
}

// Settle implements [target.System]. [cluster.Do] has waited for Kueue already.
func (c *cluster) Settle() (states []target.PodState) {
	active, inadmissible := c.queues.Dump(), c.queues.DumpInadmissible()
	for _, w := range workloadsOf(c.server) {
		queue, _ := c.queues.ClusterQueueForWorkload(w)
		state := target.PodState{Name: w.Name, Place: trace.InFlight}
		switch {
		case workload.IsFinished(w):
			state.Place, state.Remark = trace.Gone, finished
		case workload.HasQuotaReservation(w):
			state.Place, state.Node, state.Remark = trace.Bound, string(w.Status.Admission.ClusterQueue), describeAdmission(w)
		case !workload.IsActive(w):
			state.Place, state.Remark = trace.Gated, "deactivated"
		case slices.Contains(active[queue], workload.Key(w)):
			state.Place = trace.Active
		case slices.Contains(inadmissible[queue], workload.Key(w)):
			state.Place = trace.Unschedulable
		case c.atRest:
			state.Place, state.Remark = trace.Gated, "in no ClusterQueue"
		}
		states = append(states, state)
	}
	return states
}

// describeAdmission returns, for example, "2 of f1, evicted".
func describeAdmission(w *kueue.Workload) (text string) {
	for i, assignment := range w.Status.Admission.PodSetAssignments {
		if i > 0 {
			text += " and "
		}
		text += fmt.Sprintf("%d of %s", *assignment.Count, strings.Join(slices.Compact(sortedStrings(maps.Values(assignment.Flavors))), "+"))
		for domain := range domainsOf(assignment) {
			text += " " + strings.Join(domain.Values, "/")
		}
	}
	if workload.IsEvicted(w) {
		text += ", evicted"
	}
	return text
}

func sortedStrings[T ~string](values iter.Seq[T]) (sorted []string) {
	for value := range values {
		sorted = append(sorted, string(value))
	}
	slices.Sort(sorted)
	return sorted
}

// Kueue waits a second before it requeues workloads, and another before it updates the status of a queue.
const quietPeriod = 2500 * time.Millisecond

// settle lets Kueue and the stand-in job controller run until nothing has been written for a while.
func (c *cluster) settle() {
	c.journal.startSettling()
	began := time.Now()
	if !c.holding() && !c.disturbedSince.IsZero() {
		// A reconcile that has failed throughout a lag may now be in a backoff of the same length.
		c.patience, c.disturbedSince = max(c.patience, time.Since(c.disturbedSince)), time.Time{}
	}
	patientUntil := began.Add(c.patience)
	c.patience = 0
	for busy := true; busy && !c.journal.gaveUp() && firstPanic.Load() == nil; {
		c.cfg.Yield()
		c.runJobController()
		select {
		case <-c.journal.wrote:
		case <-time.After(max(quietPeriod, time.Until(patientUntil))):
			busy = false
		}
	}
	synctest.Wait()
	if !c.kueueLags() {
		c.journal.setOutdated(false)
	}
	if c.atRest = !c.holding() && !c.journal.gaveUp(); !c.atRest && c.disturbedSince.IsZero() {
		c.disturbedSince = began
	}
}

func workloadsOf(s *apiserver.Server) []*kueue.Workload {
	return apiserver.Stored[*kueue.Workload](s, workloadAPI)
}
