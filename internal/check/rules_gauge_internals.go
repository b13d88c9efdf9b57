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

// The rules about a queue's other metrics and its summary.
// The "about" text of a rule with ByMetric becomes a fact that users store, so it must not be reworded.
var (
	entryGaugeRule = &Rule{
		Name:          "gauge/entries",
		Sentence:      "The metrics of queued and incoming entries count a whole pod group as one entry, and a pod without a group as one entry.",
		Symptoms:      []string{"high", "low", "incoming-missed"},
		Needs:         capability.EntryGauge,
		newGaugeCheck: newEntryGaugeCheck,
		ByMetric:      true,
	}
	profileGaugeRule = &Rule{
		Name:          "gauge/profile",
		Sentence:      "A plugin's gauge of unschedulable pods counts each pod under that pod's scheduler profile.",
		Symptoms:      []string{"wrong"},
		Needs:         capability.PluginGauge | capability.Profiles | capability.Listing,
		newGaugeCheck: onInternals(checkProfileGauge),
	}
	callCounterRule = &Rule{
		Name:          "gauge/calls",
		Sentence:      "The metrics of calls to PreEnqueue plugins and queueing hints count each call once, under the result that it returned.",
		Symptoms:      []string{"high", "low", "refusals"},
		Needs:         capability.CallCounter,
		newGaugeCheck: onInternals(checkCallCounter),
		ByMetric:      true,
	}
	summaryRule = &Rule{
		Name:          "gauge/summary",
		Sentence:      "The queue's debug summary lists each queued pod once, has the right number of pods for each pool, and counts every pop.",
		Symptoms:      []string{"pods", "count", "pops"},
		Needs:         capability.Summarizing,
		newGaugeCheck: onInternals(checkSummary),
	}
)

// onInternals adapts a stateless check, so that it runs whenever the queue's internals have been read.
func onInternals(check func(*pass, *observation.Internals)) func() func(*pass) {
	return func() func(*pass) {
		return func(p *pass) {
			if p.after.Internals != nil {
				check(p, p.after.Internals)
			}
		}
	}
}

func newEntryGaugeCheck() func(*pass) {
	var last observation.Incoming
	return func(p *pass) {
		internals := p.after.Internals
		if internals == nil {
			return
		}
		p.countChecks(1)
		inPool, entered := p.countEntries()
		for pool := trace.Active; pool <= trace.Gated; pool++ {
			if want, got := float64(inPool[pool]), internals.Entries[pool]; got != want {
				p.report(direction(want, got), "entries."+pool.String(), formatNumber(want), formatNumber(got))
			}
		}
		if now := internals.IncomingEntries; now != nil {
			checkIncoming(last, entered, *now, func(pool trace.Place, want, got float64, _ bool) {
				p.report("incoming-missed", "incoming entries."+pool.String(), "at least "+formatNumber(want), formatNumber(got))
			})
			last = *now
		}
	}
}

// countEntries counts the entries in each pool. It also counts the new entries, whose members have all just entered their pool.
func (p *pass) countEntries() (inPool [contract.NumPlaces]int, entered observation.Incoming) {
	type move struct{ from, to trace.Place }
	count := func(m move) {
		inPool[m.to]++
		entered.Count(m.from, m.to)
	}
	movesOfGroups := map[entry]move{}
	for i := range p.pods {
		pod := &p.pods[i]
		if pod.Place < trace.Active || pod.Place > trace.Gated {
			continue
		}
		from := p.before.Listing.Find(pod.Name).Place
		if pod.Group == "" {
			count(move{from, pod.Place})
			continue
		}
		if p.mayReplaceMembersIn(pod.Place) {
			from = pod.Place
		}
		if _, seen := movesOfGroups[entryOf(pod)]; !seen || from == pod.Place || from.Parked() && pod.Place.Parked() {
			movesOfGroups[entryOf(pod)] = move{from, pod.Place}
		}
	}
	for _, m := range movesOfGroups {
		count(m)
	}
	return inPool, entered
}

// mayReplaceMembersIn reports whether the step may have replaced every member of an entry while the entry stayed in its pool.
// That can happen only if the step delivers several delayed writes, and some pod has left the pool.
func (p *pass) mayReplaceMembersIn(pool trace.Place) bool {
	left := func(m target.Member) bool { return m.Place == pool && p.after.Listing.Find(m.Name).Place != pool }
	return (p.step.Op == trace.CatchUp || p.step.Op == trace.Relist) && slices.ContainsFunc(p.before.Listing, left)
}

// fewPods is enough pods for a generated trace. Go allocates a slice of a constant size on the stack.
const fewPods = 8

func direction(want, got float64) string {
	if got > want {
		return "high"
	}
	return "low"
}

// checkProfileGauge skips a plugin whose total over both profiles is wrong, because gauge/plugin reports that.
func checkProfileGauge(p *pass, internals *observation.Internals) {
	if internals.InSecondProfile == nil {
		return
	}
	p.countChecks(1)
	for plugin := range contract.NumPlugins {
		if !exactly(p.gauges.Plugins[plugin], p.after.Rejected[plugin]) {
			continue
		}
		var want float64
		for i := range p.pods {
			if p.pods[i].Record.SecondProfile && p.model.Pod(p.pods[i].Name).Rejectors.Has(plugin) {
				want++
			}
		}
		if got := internals.InSecondProfile[plugin]; got != want {
			p.report("wrong", pluginName(plugin)+" of the second profile", formatNumber(want), formatNumber(got))
		}
	}
}

func checkCallCounter(p *pass, internals *observation.Internals) {
	if internals.Answers == nil {
		return
	}
	p.countChecks(1)
	if maps.Equal(internals.Answers, internals.Calls) {
		return
	}
	want := maps.Clone(internals.Answers)
	for call, n := range internals.Answers {
		if all := (target.Call{Answer: call.Answer}); call.Answer == target.GateClosed || call.Answer == target.GateFailed {
			if _, kept := internals.Calls[all]; kept {
				want[all] += n
			}
		}
	}
	var calls []target.Call
	for _, counts := range [...]map[target.Call]int{want, internals.Calls} {
		for call := range counts {
			if want[call] != internals.Calls[call] {
				calls = append(calls, call)
			}
		}
	}
	slices.SortFunc(calls, func(a, b target.Call) int {
		return cmp.Or(cmp.Compare(a.Plugin, b.Plugin), cmp.Compare(a.Answer, b.Answer))
	})
	for _, call := range slices.Compact(calls) {
		if want, got := float64(want[call]), float64(internals.Calls[call]); call.Plugin == "" {
			p.report("refusals", fmt.Sprintf("runs of the gates that ended in %q", call.Answer), formatNumber(want), formatNumber(got))
		} else {
			p.report(direction(want, got), fmt.Sprintf("calls of %s that ended in %q", call.Plugin, call.Answer), formatNumber(want), formatNumber(got))
		}
	}
}

func checkSummary(p *pass, internals *observation.Internals) {
	p.countChecks(1)
	pods := make([]string, 0, fewPods)
	var counts [contract.NumPlaces]int
	for _, member := range p.after.Listing {
		if member.Place.Queued() {
			pods = append(pods, member.Name)
			counts[member.Place]++
		}
	}
	counts[trace.Unschedulable] += counts[trace.Gated]
	got := append(make([]string, 0, fewPods), internals.Summary.Pods...)
	if slices.Sort(got); !slices.Equal(pods, got) {
		p.report("pods", "the summary's list of pods", "["+strings.Join(pods, " ")+"]", "["+strings.Join(got, " ")+"]")
	}
	for pool := range contract.NumPlaces {
		if got, mentioned := internals.Summary.Counts[pool]; mentioned && got != counts[pool] {
			p.report("count", "the summary's count of "+pool.String()+" pods", fmt.Sprint(counts[pool]), fmt.Sprint(got))
		}
	}
	// The queue may count more pops than the suite saw, because a whole scheduler can pop a pod and then skip it.
	if got := internals.Summary.Pops; got < internals.Pops {
		p.report("pops", "the summary's count of pops", fmt.Sprint("at least ", internals.Pops), fmt.Sprint(got))
	}
}
