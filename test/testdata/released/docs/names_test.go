package docs

import (
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// This file has the names that the docs mention outside a snippet. It checks them by compiling.

// An adapter with the released methods must still satisfy each capability, or its rules would silently be skipped.
var (
	_ target.Lister     = (interface{ List() []target.Member })(nil)
	_ target.Updater    = (interface{ Update(old, pod *v1.Pod) error })(nil)
	_ target.Notifier   = (interface{ Notify(target.Event) error })(nil)
	_ target.PreChecker = (interface {
		NotifyIf(event target.Event, check func(*v1.Pod) bool) error
	})(nil)
	_ target.Activator       = (interface{ Activate(pod *v1.Pod) error })(nil)
	_ target.MassActivator   = (interface{ ActivateAll(pods []*v1.Pod) error })(nil)
	_ target.Withdrawer      = (interface{ Withdraw(pod *v1.Pod) error })(nil)
	_ target.InFlightLister  = (interface{ InFlight() []string })(nil)
	_ target.PendingGauge    = (interface{ Pending() []target.Reading })(nil)
	_ target.PluginGauge     = (interface{ Rejected(plugin string) float64 })(nil)
	_ target.IncomingCounter = (interface {
		Incoming() (active, backoff, parked float64)
	})(nil)
	_ target.InFlightGauge = (interface{ InFlightEvents() float64 })(nil)
	_ target.EntryGauge    = (interface {
		Entries() map[trace.Place]float64
		IncomingEntries() (active, backoff, parked float64)
	})(nil)
	_ target.ProfileGauge = (interface {
		RejectedIn(profile, plugin string) float64
	})(nil)
	_ target.CallCounter = (interface{ Calls() map[target.Call]int })(nil)
	_ target.Summarizer  = (interface{ Summary() target.Summary })(nil)
	_ target.Finder      = (interface {
		Find(pod *v1.Pod) *target.Record
	})(nil)
	_ target.NomineeFinder = (interface {
		FindNominee(pod *v1.Pod, node string) (generation int64)
	})(nil)
	_ target.Holder   = (interface{ Held() map[string]int })(nil)
	_ target.Labeller = (interface {
		Counts(series target.Reading, pod model.Rank) bool
	})(nil)
	_ target.NomineeLister = (interface{ Nominees(node string) []string })(nil)
	_ target.Nominator     = (interface {
		Nominate(pod *v1.Pod, node string) error
	})(nil)
	_ target.Binder = (interface {
		Assume(pod *v1.Pod, node string, exclusive bool) (bool, error)
		Bind(pod *v1.Pod) error
	})(nil)
	_ target.Scheduler = (interface {
		HoldWatch()
		ReleaseWatch()
		Restart() error
	})(nil)
	_ target.Relister = (interface{ Relist() error })(nil)
	_ target.Staller  = (interface {
		Stall(pod *v1.Pod) error
		Land(name string)
		Unscheduled() []string
	})(nil)
	_ target.Grouper = (interface {
		AddGroup(name string, priority int32) error
		DeleteGroup(name string) error
	})(nil)
	_ target.GroupUpdater = (interface{ UpdateGroup(target.Group) error })(nil)
	_ target.Composer     = (interface {
		AddNested(target.Group) error
		DeleteNested(target.Group) error
	})(nil)
	_ target.Namespacer = (interface{ KeepsNamespacesApart() })(nil)
	_ target.Concurrent = (interface{ Peek() })(nil)
	_ target.Stepper    = (interface {
		Do(name string, words []string) (applied bool, err error)
	})(nil)
	_ target.Shelver = (interface{ Shelved(pod string) bool })(nil)
)

var _ = target.Target{
	Features: map[trace.Feature]target.FeatureGate{trace.PopFromBackoff: {Default: true, Locked: true}},
	Steps:    []target.Step{{Form: "resync", Weight: 2, Theme: "queues", Opens: true, Neutral: true}},
	Traits: target.Traits{
		NoGates: true, NoHints: true, NoBackoff: true, NoTimeout: true, DeleteWakes: true, WholeSeconds: true, InFlightLimit: 1,
		ActiveCountsInFlight: true, FailClearsNomination: true, FailKeepsPublished: true, FailNominates: true, FreedNodeWakes: true,
		WholeGroups: true, GroupRejectionClears: true, PodEvents: true, Profiles: true, LateFailures: true, MutablePriority: true,
		Keys: &target.KeyTraits{
			DeleteAdds: true, Parks: true, TimerSurvivesAdd: true, WokenKeepsTurn: true, SweptTimers: true,
			CountsAttempts: true, UncappedFirstBackoff: true, ActiveCountsReadded: true,
		},
	},
}

var (
	_ = []target.Traits{{TieBreak: model.ByStamp}, {TieBreak: model.ByCreation}, {TieBreak: model.AnyOrder}}
	_ = []target.KeyTraits{
		{Priority: model.NoPriority}, {Priority: model.LatestPriority}, {Priority: model.HighestPriority}, {Priority: model.FirstPriority},
	}
	_ = model.Rank{Name: "a", Priority: int32(1), Created: time.Second, Stamp: time.Second}
	_ = target.Member{Name: "a", Place: trace.Active, Generation: int64(1)}
	_ = target.Failure{Plugins: []string{"fit"}, Nomination: &target.Nomination{}}
	_ = target.Attempt{
		Fail: func(target.Failure) error { return nil }, Done: func() {},
		Members: []*target.Attempt{}, End: func(trace.Outcome) error { return nil },
	}
)

func _(config target.Config, plugin target.Plugin) {
	var (
		_, _, _ time.Duration = config.Settings.InitialBackoff, config.Settings.MaxBackoff, config.Settings.MaxUnschedulable

		_ func(string) *v1.Pod  = config.Lookup
		_ func() []*v1.Pod      = config.Pods
		_ bool                  = config.Features[trace.PopFromBackoff]
		_ []target.Plugin       = config.Plugins
		_ func(*v1.Pod) string  = config.Sign
		_ *target.Profile       = config.SecondProfile
		_ []target.Profile      = config.Profiles()
		_ []string              = config.Nodes
		_ func(*v1.Pod, string) = config.Publish
		_ clock.WithTicker      = config.Clock
		_ func()                = config.Yield
		_ func(string)          = config.Wake
		_ string                = config.Scheduler
		_ func(string)          = config.Log

		_ func(*v1.Pod) (bool, error)                         = plugin.Gate
		_ func(*v1.Pod, metav1.Object) (bool, error)          = plugin.Hint
		_ func(metav1.Object) ([]types.NamespacedName, error) = plugin.PreHint
		_ []trace.Trigger                                     = append(plugin.Triggers, trace.NodeFreed, trace.PodEvent)
	)
}
