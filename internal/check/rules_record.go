package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules about the record that a queue keeps for each pod. A wrong record does not move the pod, so the trace goes on.
var (
	lookupRule = &Rule{
		Name:          "record/lookup",
		Sentence:      "Looking up a queued pod, by name or through its nominated node, returns its latest version. A pod that is not queued is not found.",
		Symptoms:      []string{"missing", "ghost", "stale", "stale-nominee"},
		Needs:         capability.Lookups,
		newGaugeCheck: func() func(*pass) { return eachLookup(checkLookup) },
	}
	signatureRule = &Rule{
		Name:          "record/signature",
		Sentence:      "The signature stored with a queued pod is the one that the pod's scheduler profile computes for its latest version.",
		Symptoms:      []string{"missing", "stale"},
		Needs:         capability.Lookups,
		newGaugeCheck: func() func(*pass) { return eachRecord(checkSignature) },
	}
	historyRule = &Rule{
		Name:          "record/history",
		Sentence:      "A pod's QueuedPodInfo has the right number of attempts, and keeps the time at which the pod first became active.",
		Symptoms:      []string{"attempts", "never-active", "active-too-soon", "first-active-moved"},
		Needs:         capability.Lookups,
		newGaugeCheck: func() func(*pass) { return eachRecord(firstActives{}.check) },
	}
	flushedRule = &Rule{
		Name:          "record/flushed",
		Sentence:      "A pod in active or backoff is marked as flushed if the timeout woke it, and not otherwise.",
		Symptoms:      []string{"missing", "stray"},
		Needs:         capability.Lookups | capability.Timeout,
		newGaugeCheck: func() func(*pass) { return eachRecord(checkFlushed) },
	}
	freedRule = &Rule{
		Name:          "record/freed",
		Sentence:      "Once every pod and group is gone, none of the queue's internal collections is larger than when the queue was new.",
		Symptoms:      []string{"kept"},
		Needs:         capability.Sizes,
		newGaugeCheck: onInternals(checkFreed),
	}
)

type recordCheck func(p *pass, pod *model.Pod, l *observation.Lookup)

// eachLookup runs a check on each pod that was looked up. It does nothing during a lag, when the queue's versions are rightly old.
func eachLookup(check recordCheck) func(*pass) {
	return func(p *pass) {
		if p.after.Internals == nil || p.model.Lagging() {
			return
		}
		for i := range p.after.Internals.Lookups {
			l := &p.after.Internals.Lookups[i]
			check(p, podNamed(p.pods, l.Pod), l)
		}
	}
}

// podNamed returns the pod with the given name, or a pod that is gone if there is none.
func podNamed(pods []model.Pod, name string) *model.Pod {
	for i := range pods {
		if pods[i].Name == name {
			return &pods[i]
		}
	}
	return &model.Pod{Name: name}
}

// eachRecord runs a check on each queued pod whose lookup returned a record.
func eachRecord(check recordCheck) func(*pass) {
	return eachLookup(func(p *pass, pod *model.Pod, l *observation.Lookup) {
		if l.Record != nil && pod.Place.Queued() {
			check(p, pod, l)
		}
	})
}

func checkLookup(p *pass, pod *model.Pod, l *observation.Lookup) {
	p.countChecks(1)
	switch latest := pod.Record.Generation; {
	case !pod.Place.Queued() && l.Record != nil:
		p.reportPod(pod.Name, "ghost", "the record of "+pod.Name, "none", version(l.Record.Generation))
	case !pod.Place.Queued():
	case l.Record == nil:
		p.reportPod(pod.Name, "missing", "the record of "+pod.Name, version(latest), "none")
	case l.Record.Generation != latest:
		p.reportPod(pod.Name, "stale", "the record of "+pod.Name, version(latest), version(l.Record.Generation))
	case l.Nominee != nil && *l.Nominee != latest:
		p.reportPod(pod.Name, "stale-nominee", "the nominator's copy of "+pod.Name, version(latest), version(*l.Nominee))
	}
}

func version(generation int64) string { return fmt.Sprint("version ", generation) }

func checkSignature(p *pass, pod *model.Pod, l *observation.Lookup) {
	got := l.Record.Signature
	if got == nil {
		return
	}
	p.countChecks(1)
	switch *got {
	case l.Signature:
	case "":
		p.reportPod(pod.Name, "missing", "the signature of "+pod.Name, strconv.Quote(l.Signature), "none")
	default:
		p.reportPod(pod.Name, "stale", "the signature of "+pod.Name, strconv.Quote(l.Signature), strconv.Quote(*got))
	}
}

// firstActives maps each pod to the FirstActive time that its record showed last.
type firstActives map[types.UID]time.Time

func (seen firstActives) check(p *pass, pod *model.Pod, l *observation.Lookup) {
	p.countChecks(1)
	if want := pod.Record.Attempts; l.Record.Attempts != want {
		p.reportPod(pod.Name, "attempts", "the attempt count of "+pod.Name, strconv.Itoa(want), strconv.Itoa(l.Record.Attempts))
	}
	was, now := seen[l.UID], l.Record.FirstActive
	seen[l.UID] = now
	switch wasActive := pod.Place == trace.Active || pod.Record.Attempts > 0; {
	case wasActive && now.IsZero():
		p.reportPod(pod.Name, "never-active", "the first-active time of "+pod.Name, "a time", "none")
	case !wasActive && pod.Group == "" && !now.IsZero(): // A member may inherit the time from its group's entry.
		p.reportPod(pod.Name, "active-too-soon", "the first-active time of "+pod.Name, "none", "a time")
	case !was.IsZero() && !now.Equal(was):
		p.reportPod(pod.Name, "first-active-moved", "the first-active time of "+pod.Name, "the same as before", now.Sub(was).String()+" later")
	}
}

// checkFlushed skips the members of groups, because a member can join or leave an entry after the timeout has woken the entry.
func checkFlushed(p *pass, pod *model.Pod, l *observation.Lookup) {
	got := l.Record.Flushed
	if got == nil || pod.Group != "" || pod.Place.Parked() {
		return
	}
	p.countChecks(1)
	switch record := p.model.Pod(pod.Name).Record; {
	case *got && !record.MayBeFlushed:
		p.reportPod(pod.Name, "stray", "the flushed flag of "+pod.Name, "false (the timeout did not wake it)", "true")
	case !*got && record.MustBeFlushed:
		p.reportPod(pod.Name, "missing", "the flushed flag of "+pod.Name, "true (the timeout woke it)", "false")
	}
}

func checkFreed(p *pass, internals *observation.Internals) {
	p.countChecks(min(len(internals.Held), 1))
	var grown []string
	for name, now := range internals.Held {
		if now > internals.HeldWhenNew[name] {
			grown = append(grown, name)
		}
	}
	slices.Sort(grown)
	for _, name := range grown {
		p.report("kept", "the length of "+name, strconv.Itoa(internals.HeldWhenNew[name]), strconv.Itoa(internals.Held[name]))
	}
}

// A real queue shares its pod objects with the informer's cache, so it must treat them as read-only.
var unchangedRule = &Rule{
	Name:       "object/unchanged",
	Sentence:   "The queue does not modify the pod objects that it is given.",
	nonFatal:   true,
	Symptoms:   []string{"changed"},
	Needs:      capability.Objects,
	OmitsDrain: true,
	checkEnd: func(p *pass, end *observation.Ending) {
		p.countChecks(end.Given)
		if change := end.Changed; change != nil {
			p.reportAs("changed", Violation{
				About: "pod " + change.Before.Name, Want: "an unmodified object", Got: "an object that the queue modified",
				// go-cmp randomly uses non-breaking spaces, but reports must be reproducible.
				Details: "(-want +got)\n" + strings.ReplaceAll(gocmp.Diff(change.Before, change.After), "\u00a0", " "),
			})
		}
	},
}
