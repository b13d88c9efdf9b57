package check

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules of what a queue keeps about a pod. None of that moves the pod, so the trace goes on.
var (
	Lookup = &Rule{
		Name:     "record/lookup",
		Sentence: "Looking up a queued pod, by its name or by the node that it reserves, gives its latest version. No other pod is found.",
		Symptoms: []string{"missing", "ghost", "stale", "stale-nominee"},
		Needs:    capability.Lookups,
		Gauge:    func() func(*Pass) { return lookups(lookup) },
	}
	Signature = &Rule{
		Name:     "record/signature",
		Sentence: "A queued pod's signature is that of its latest version, by its own profile.",
		Symptoms: []string{"missing", "stale"},
		Needs:    capability.Lookups,
		Gauge:    func() func(*Pass) { return records(signature) },
	}
	History = &Rule{
		Name:     "record/history",
		Sentence: "A pod's record counts its attempts, and keeps the time at which it first was active.",
		Symptoms: []string{"attempts", "never-active", "active-too-soon", "first-active-moved"},
		Needs:    capability.Lookups,
		Gauge:    func() func(*Pass) { return records(firstActives{}.check) },
	}
	Flushed = &Rule{
		Name:     "record/flushed",
		Sentence: "A pod that is ready is marked as flushed if, and only if, it was the timeout that woke it.",
		Symptoms: []string{"missing", "stray"},
		Needs:    capability.Lookups | capability.Timeout,
		Gauge:    func() func(*Pass) { return records(flushed) },
	}
	Freed = &Rule{
		Name:     "record/freed",
		Sentence: "Once every pod and group is gone, the queue holds no more than when it was new.",
		Symptoms: []string{"kept"},
		Needs:    capability.Sizes,
		Gauge:    ofAccounts(freed),
	}
)

type recordCheck func(p *Pass, pod *model.Pod, l *observation.Lookup)

// lookups checks each pod that has been looked up. During a lag the suite asks about a version that the queue has yet to see.
func lookups(check recordCheck) func(*Pass) {
	return func(p *Pass) {
		if p.After.Internals == nil || p.Model.Lagging() {
			return
		}
		for i := range p.After.Internals.Lookups {
			l := &p.After.Internals.Lookups[i]
			pod := &model.Pod{Name: l.Pod}
			if i := slices.IndexFunc(p.Pods, func(pod model.Pod) bool { return pod.Name == l.Pod }); i >= 0 {
				pod = &p.Pods[i]
			}
			check(p, pod, l)
		}
	}
}

// records checks only those that are queued, and were found.
func records(check recordCheck) func(*Pass) {
	return lookups(func(p *Pass, pod *model.Pod, l *observation.Lookup) {
		if l.Record != nil && pod.Place.Queued() {
			check(p, pod, l)
		}
	})
}

func lookup(p *Pass, pod *model.Pod, l *observation.Lookup) {
	p.Checked(1)
	switch latest := pod.Record.Generation; {
	case !pod.Place.Queued() && l.Record != nil:
		p.ReportOf(pod.Name, "ghost", "the record of "+pod.Name, "none", version(l.Record.Generation))
	case !pod.Place.Queued():
	case l.Record == nil:
		p.ReportOf(pod.Name, "missing", "the record of "+pod.Name, version(latest), "none")
	case l.Record.Generation != latest:
		p.ReportOf(pod.Name, "stale", "the record of "+pod.Name, version(latest), version(l.Record.Generation))
	case l.Nominee != nil && *l.Nominee != latest:
		p.ReportOf(pod.Name, "stale-nominee", "the nominee "+pod.Name, version(latest), version(*l.Nominee))
	}
}

func version(generation int64) string { return fmt.Sprint("version ", generation) }

func signature(p *Pass, pod *model.Pod, l *observation.Lookup) {
	got := l.Record.Signature
	if got == nil {
		return
	}
	p.Checked(1)
	switch *got {
	case l.Signature:
	case "":
		p.ReportOf(pod.Name, "missing", "the signature of "+pod.Name, strconv.Quote(l.Signature), "none")
	default:
		p.ReportOf(pod.Name, "stale", "the signature of "+pod.Name, strconv.Quote(l.Signature), strconv.Quote(*got))
	}
}

// firstActives holds what each pod's record has said so far.
type firstActives map[types.UID]time.Time

func (seen firstActives) check(p *Pass, pod *model.Pod, l *observation.Lookup) {
	p.Checked(1)
	if want := pod.Record.Attempts; l.Record.Attempts != want {
		p.ReportOf(pod.Name, "attempts", "the attempts of "+pod.Name, strconv.Itoa(want), strconv.Itoa(l.Record.Attempts))
	}
	was, now := seen[l.UID], l.Record.FirstActive
	seen[l.UID] = now
	switch wasActive := pod.Place == trace.Active || pod.Record.Attempts > 0; {
	case wasActive && now.IsZero():
		p.ReportOf(pod.Name, "never-active", "when "+pod.Name+" first was active", "a time", "none")
	case !wasActive && pod.Group == "" && !now.IsZero(): // A member may have been in an entry that was.
		p.ReportOf(pod.Name, "active-too-soon", "when "+pod.Name+" first was active", "none", "a time")
	case !was.IsZero() && !now.Equal(was):
		p.ReportOf(pod.Name, "first-active-moved", "when "+pod.Name+" first was active", "the same as before", now.Sub(was).String()+" later")
	}
}

// flushed leaves out members, which can join and leave an entry that the timeout has woken.
func flushed(p *Pass, pod *model.Pod, l *observation.Lookup) {
	got := l.Record.Flushed
	if got == nil || pod.Group != "" || pod.Place.Parked() {
		return
	}
	p.Checked(1)
	switch record := p.Model.Pod(pod.Name).Record; {
	case *got && !record.MayBeFlushed:
		p.ReportOf(pod.Name, "stray", "what woke "+pod.Name, "not the timeout", "the timeout")
	case !*got && record.MustBeFlushed:
		p.ReportOf(pod.Name, "missing", "what woke "+pod.Name, "the timeout", "not the timeout")
	}
}

func freed(p *Pass, accounts *observation.Internals) {
	p.Checked(min(len(accounts.Held), 1))
	for _, name := range slices.Sorted(maps.Keys(accounts.Held)) {
		if was, now := accounts.HeldWhenNew[name], accounts.Held[name]; now > was {
			p.Report("kept", "the length of "+name, strconv.Itoa(was), strconv.Itoa(now))
		}
	}
}
