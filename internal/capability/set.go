package capability

import (
	"errors"
	"fmt"
	"math/bits"
	"reflect"

	"github.com/queueconform/queueconform/target"
)

// Set is a set of capabilities: optional things that a target can do.
type Set uint64

// The capabilities. Each comes from an optional interface of the adapter, from a trait, or from how the binary was built.
var (
	Listing         = optional[target.Lister]("Lister")
	InFlightListing = optional[target.InFlightLister]("InFlightLister", Listing)
	Updates         = optional[target.Updater]("Updater")
	Events          = optional[target.Notifier]("Notifier")
	Activation      = optional[target.Activator]("Activator")
	Withdrawal      = optional[target.Withdrawer]("Withdrawer")
	Nominating      = optional[target.Nominator]("Nominator")
	Nominees        = optional[target.NomineeLister]("NomineeLister")
	Groups          = optional[target.Grouper]("Grouper", Listing)
	Binding         = optional[target.Binder]("Binder", Listing, Nominees)
	Watch           = optional[target.Scheduler]("Scheduler", Binding)
	Concurrency     = optional[target.Concurrent]("Concurrent")
	PendingGauge    = optional[target.PendingGauge]("PendingGauge")
	PluginGauge     = optional[target.PluginGauge]("PluginGauge")
	IncomingCounter = optional[target.IncomingCounter]("IncomingCounter", Listing)
	InFlightGauge   = optional[target.InFlightGauge]("InFlightGauge")
	CustomStepping  = optional[target.Stepper]("Stepper")

	// Objects means that the queue holds pods, not keys. Parking means that it has a pool for rejected pods.
	Objects       = unless("Keys", func(t target.Traits) bool { return t.Keys != nil })
	Parking       = unless("NoParking, or Keys without Parks", func(t target.Traits) bool { return t.NoParking || neverParks(t) })
	Gates         = unless("NoGates", func(t target.Traits) bool { return t.NoGates || t.Keys != nil })
	Hints         = unless("NoHints", func(t target.Traits) bool { return t.NoHints || t.Keys != nil })
	Backoff       = unless("NoBackoff", func(t target.Traits) bool { return t.NoBackoff })
	Timeout       = unless("NoTimeout", func(t target.Traits) bool { return t.NoTimeout || neverParks(t) })
	PendingStatus = unless("NoPending", func(t target.Traits) bool { return t.NoPending })
	FineBackoff   = unless("WholeSeconds", func(t target.Traits) bool { return t.WholeSeconds })

	Reprioritizing = declared("MutablePriority", func(t target.Traits) bool { return t.MutablePriority })
	// LateFailures means that an update or a delete of a pod may run at the same time as the pod's failure.
	LateFailures   = declared("LateFailures", func(t target.Traits) bool { return t.LateFailures })
	FailNominating = declared("FailNominates", func(t target.Traits) bool { return t.FailNominates })
	PodEvents      = declared("PodEvents", func(t target.Traits) bool { return t.PodEvents })
	Profiles       = declared("Profiles", func(t target.Traits) bool { return t.Profiles })
	// MixedGroups means that the members of a group can have different priorities, and different results in one attempt.
	MixedGroups = unless("WholeGroups or GroupsEndInOneCall", func(t target.Traits) bool { return t.EndsGroupsWhole() })

	Relisting      = optional[target.Relister]("Relister", Watch)
	Stalling       = optional[target.Staller]("Staller", Watch)
	GroupUpdates   = optional[target.GroupUpdater]("GroupUpdater", Groups)
	Composing      = optional[target.Composer]("Composer", GroupUpdates)
	PreChecking    = optional[target.PreChecker]("PreChecker", Events)
	MassActivation = optional[target.MassActivator]("MassActivator", Activation)
	Namespaces     = optional[target.Namespacer]("Namespacer")
	Lookups        = optional[target.Finder]("Finder", Listing)
	Sizes          = optional[target.Holder]("Holder", Listing)
	Summarizing    = optional[target.Summarizer]("Summarizer", Listing)
	EntryGauge     = optional[target.EntryGauge]("EntryGauge", Listing)
	CallCounter    = optional[target.CallCounter]("CallCounter", Listing)

	RaceDetector = define(definition{
		lack:    "the build has no race detector (--race, or go test -race)",
		present: func(target.Queue, target.Traits) bool { return raceDetector },
	})
)

// UnderInvariants holds the capabilities that a trace may use when it is checked only against the invariants.
var UnderInvariants = Listing | InFlightListing | Updates | Events | Activation | Withdrawal | Nominating | Nominees | Concurrency | CustomStepping |
	PendingGauge | PluginGauge | InFlightGauge | Objects | Parking | Gates | Hints | Backoff | Timeout | PendingStatus | FineBackoff | Reprioritizing | LateFailures | RaceDetector

func neverParks(t target.Traits) bool { return t.Keys != nil && !t.Keys.Parks }

type definition struct {
	// lack is the message for a target that does not have the capability.
	lack    string
	present func(target.Queue, target.Traits) bool
	// These fields are set only for an interface. An adapter that implements it must also have the capabilities in buildsOn.
	name     string
	methods  reflect.Type
	buildsOn []Set
}

// definitions[i] defines the capability that is bit i of a Set.
var definitions []definition

func define(d definition) Set {
	definitions = append(definitions, d)
	return 1 << (len(definitions) - 1)
}

func optional[Interface any](name string, buildsOn ...Set) Set {
	methods := reflect.TypeFor[Interface]()
	return define(definition{
		lack: missingInterface(methods), name: name, methods: methods, buildsOn: buildsOn,
		present: func(q target.Queue, _ target.Traits) bool {
			_, ok := q.(Interface)
			return ok
		},
	})
}

func declared(trait string, has func(target.Traits) bool) Set {
	return define(definition{
		lack:    "the target does not declare " + trait,
		present: func(_ target.Queue, traits target.Traits) bool { return has(traits) },
	})
}

func unless(trait string, has func(target.Traits) bool) Set {
	return define(definition{
		lack:    "the target declares " + trait,
		present: func(_ target.Queue, traits target.Traits) bool { return !has(traits) },
	})
}

// Has reports whether c holds every capability in needs.
func (c Set) Has(needs Set) bool { return c&needs == needs }

// Lacks returns a message about the first capability in needs that c does not hold, or "" if c holds them all.
func (c Set) Lacks(needs Set) string {
	if c.Has(needs) {
		return ""
	}
	return definitions[bits.TrailingZeros64(uint64(needs&^c))].lack
}

// podQueueOnly holds the interfaces that make no sense for a queue of keys.
var podQueueOnly = Withdrawal | Nominating | Nominees | Groups | Binding | Watch | PluginGauge | Namespaces |
	PreChecking | Lookups | EntryGauge | CallCounter

// capabilitiesOf returns an adapter's capabilities. It fails if the adapter implements only part of an interface, lacks an
// interface that another builds on, or implements an interface that the target's traits rule out.
func capabilitiesOf(q target.Queue, traits target.Traits) (all Set, err error) {
	if err := checkMethods(q); err != nil {
		return 0, err
	}
	for bit, d := range definitions {
		if !d.present(q, traits) {
			continue
		}
		all |= 1 << bit
		for _, base := range d.buildsOn {
			if lack := all.Lacks(base); lack != "" {
				return all, fmt.Errorf("%s, but every target.%s must implement that interface too", lack, d.name)
			}
		}
	}
	if traits.ErrorsPark && !all.Has(Parking) {
		return all, errors.New("the target declares ErrorsPark, but also that nothing parks")
	}
	if unsupported := all & podQueueOnly; unsupported != 0 && !all.Has(Objects) {
		name := definitions[bits.TrailingZeros64(uint64(unsupported))].name
		return all, fmt.Errorf("the target declares Keys, and a queue of keys cannot be a target.%s; remove that interface's methods from the adapter", name)
	}
	return all, nil
}
