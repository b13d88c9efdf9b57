package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The rules of what a queue says of itself, besides its gauges of pods.
var (
	EntryGauge = &Rule{
		Name:     "gauge/entries",
		Sentence: "The metrics of entries count a pod alone, or the members of a group together, as one: in its pool, and each time that it enters one.",
		Symptoms: []string{"high", "low", "incoming-missed"},
		Needs:    capability.EntryGauge,
		Gauge:    entryGauge,
		ByMetric: true,
	}
	ProfileGauge = &Rule{
		Name:     "gauge/profile",
		Sentence: "A plugin's gauge counts each pod under the pod's own profile.",
		Symptoms: []string{"wrong"},
		Needs:    capability.PluginGauge | capability.Profiles | capability.Listing,
		Gauge:    ofAccounts(profileGauge),
	}
	CallCounter = &Rule{
		Name:     "gauge/calls",
		Sentence: "The metrics of the calls to gates and hints count each once, under its answer.",
		Symptoms: []string{"high", "low", "refusals"},
		Needs:    capability.CallCounter,
		Gauge:    ofAccounts(callCounter),
		ByMetric: true,
	}
	Summary = &Rule{
		Name:     "gauge/summary",
		Sentence: "The queue's summary names each queued pod once, and counts those in each pool, and every pop.",
		Symptoms: []string{"pods", "count", "pops"},
		Needs:    capability.Summarizing,
		Gauge:    ofAccounts(summary),
	}
)

// ofAccounts is for a check that remembers nothing, and is asked whenever the accounts have been read.
func ofAccounts(check func(*Pass, *observation.Internals)) func() func(*Pass) {
	return func() func(*Pass) {
		return func(p *Pass) {
			if p.After.Internals != nil {
				check(p, p.After.Internals)
			}
		}
	}
}

func entryGauge() func(*Pass) {
	var last observation.Incoming
	return func(p *Pass) {
		accounts := p.After.Internals
		if accounts == nil {
			return
		}
		p.Checked(1)
		inPool, entered := p.countEntries()
		for pool := trace.Active; pool <= trace.Gated; pool++ {
			if want, got := float64(inPool[pool]), accounts.Entries[pool]; got != want {
				p.Report(direction(want, got), "entries."+pool.String(), number(want), number(got))
			}
		}
		if now := accounts.IncomingEntries; now != nil {
			checkIncoming(last, entered, *now, func(pool trace.Place, want, got float64, _ bool) {
				p.Report("incoming-missed", "incoming entries."+pool.String(), "at least "+number(want), number(got))
			})
			last = *now
		}
	}
}

// countEntries counts those in each pool, and those of which every member has just entered its pool.
func (p *Pass) countEntries() (inPool [contract.NumPlaces]int, entered observation.Incoming) {
	type move struct{ from, to trace.Place }
	moves := make(map[entry]move, fewEntries)
	for i := range p.Pods {
		pod := &p.Pods[i]
		if pod.Place < trace.Active || pod.Place > trace.Gated {
			continue
		}
		from := p.Before.Listing.Find(pod.Name).Place
		if pod.Group != "" && p.mayReplaceMembersIn(pod.Place) {
			from = pod.Place
		}
		if _, seen := moves[entryOf(pod)]; !seen || from == pod.Place || from.Parked() && pod.Place.Parked() {
			moves[entryOf(pod)] = move{from, pod.Place}
		}
	}
	for _, m := range moves {
		inPool[m.to]++
		entered.Count(m.from, m.to)
	}
	return inPool, entered
}

// mayReplaceMembersIn reports whether the step may have replaced every member of an entry, while the entry stayed in its pool.
// That takes several writes at once, and a pod that has left the pool.
func (p *Pass) mayReplaceMembersIn(pool trace.Place) bool {
	left := func(m target.Member) bool { return m.Place == pool && p.After.Listing.Find(m.Name).Place != pool }
	return (p.Step.Op == trace.CatchUp || p.Step.Op == trace.Relist) && slices.ContainsFunc(p.Before.Listing, left)
}

// fewEntries is as many as a generated trace has. A map of that size needs no allocation.
const fewEntries = 8

func direction(want, got float64) string {
	if got > want {
		return "high"
	}
	return "low"
}

// profileGauge leaves alone a plugin whose sum is off, since gauge/plugin reports that.
func profileGauge(p *Pass, accounts *observation.Internals) {
	if accounts.InSecondProfile == nil {
		return
	}
	p.Checked(1)
	for plugin := range contract.NumPlugins {
		if !exactly(p.Gauges.Plugins[plugin], p.After.Rejected[plugin]) {
			continue
		}
		var want float64
		for i := range p.Pods {
			if p.Pods[i].Record.SecondProfile && p.Model.Pod(p.Pods[i].Name).Rejectors.Has(plugin) {
				want++
			}
		}
		if got := accounts.InSecondProfile[plugin]; got != want {
			p.Report("wrong", pluginName(plugin)+" of the second profile", number(want), number(got))
		}
	}
}

func callCounter(p *Pass, accounts *observation.Internals) {
	if accounts.Answers == nil {
		return
	}
	p.Checked(1)
	want := maps.Clone(accounts.Answers)
	for call, n := range accounts.Answers {
		if all := (target.Call{Answer: call.Answer}); call.Answer == target.GateClosed || call.Answer == target.GateFailed {
			if _, kept := accounts.Calls[all]; kept {
				want[all] += n
			}
		}
	}
	calls := slices.AppendSeq(slices.Collect(maps.Keys(want)), maps.Keys(accounts.Calls))
	slices.SortFunc(calls, func(a, b target.Call) int {
		return cmp.Or(cmp.Compare(a.Plugin, b.Plugin), cmp.Compare(a.Answer, b.Answer))
	})
	for _, call := range slices.Compact(calls) {
		switch want, got := float64(want[call]), float64(accounts.Calls[call]); {
		case want == got:
		case call.Plugin == "":
			p.Report("refusals", fmt.Sprintf("runs of the gates that ended in %q", call.Answer), number(want), number(got))
		default:
			p.Report(direction(want, got), fmt.Sprintf("calls of %s that ended in %q", call.Plugin, call.Answer), number(want), number(got))
		}
	}
}

func summary(p *Pass, accounts *observation.Internals) {
	p.Checked(1)
	var pods []string
	var counts [contract.NumPlaces]int
	for _, member := range p.After.Listing {
		if member.Place.Queued() {
			pods = append(pods, member.Name)
			counts[member.Place]++
		}
	}
	counts[trace.Unschedulable] += counts[trace.Gated]
	if got := slices.Sorted(slices.Values(accounts.Summary.Pods)); !slices.Equal(pods, got) {
		p.Report("pods", "the summary's pods", "["+strings.Join(pods, " ")+"]", "["+strings.Join(got, " ")+"]")
	}
	for pool := range contract.NumPlaces {
		if got, mentioned := accounts.Summary.Counts[pool]; mentioned && got != counts[pool] {
			p.Report("count", "the summary's "+pool.String(), fmt.Sprint(counts[pool]), fmt.Sprint(got))
		}
	}
	// A whole scheduler may pop a pod and pass it over.
	if got := accounts.Summary.Pops; got < accounts.Pops {
		p.Report("pops", "the summary's pops", fmt.Sprint("at least ", accounts.Pops), fmt.Sprint(got))
	}
}
