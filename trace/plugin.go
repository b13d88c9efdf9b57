package trace

import (
	"iter"
	"strings"
)

// Plugin identifies one of the five fake plugins that every trace runs with.
type Plugin uint8

// The fake plugins. FitPlugin and AffinityPlugin only reject pods in attempts. The other three are also PreEnqueue gates.
const (
	FitPlugin Plugin = iota
	AffinityPlugin
	GatesPlugin
	HoldPlugin
	QuotaPlugin
)

var pluginWords = words[Plugin]{"plugin", []string{"fit", "affinity", "gates", "hold", "quota"}}

func (p Plugin) String() string { return pluginWords.name(p) }

// Plugins is a set of plugins.
type Plugins uint8

// FakePlugins is the set of all five plugins.
const FakePlugins Plugins = 1<<(QuotaPlugin+1) - 1

// Set returns the set that holds only p.
func (p Plugin) Set() Plugins { return 1 << p }

// Has reports whether p is in the set.
func (s Plugins) Has(p Plugin) bool { return s&p.Set() != 0 }

// All yields the plugins in the set.
func (s Plugins) All() iter.Seq[Plugin] {
	return func(yield func(Plugin) bool) {
		for p := range QuotaPlugin + 1 {
			if s.Has(p) && !yield(p) {
				return
			}
		}
	}
}

// Names returns the names of the plugins in the set.
func (s Plugins) Names() []string {
	var names []string
	for p := range s.All() {
		names = append(names, p.String())
	}
	return names
}

func (s Plugins) String() string { return strings.Join(s.Names(), " ") }

// Trigger is a type of event that a plugin can register for.
type Trigger uint8

// The triggers. LabelChange, TolerationChange and GatesRemoved are updates of the waiting pod itself. The rest are cluster events.
const (
	NodeEvent Trigger = iota
	QuotaEvent
	LabelChange
	TolerationChange
	GatesRemoved
	// NodeFreed means that a pod left a node or lost its nomination. Plugins register for it only with the trait FreedNodeWakes.
	NodeFreed
	// PodEvent means that another scheduler's pod was assigned to a node. Plugins register for it only with the trait PodEvents.
	PodEvent
)

var (
	triggerWords = words[Trigger]{"trigger", []string{"node", "quota", "label", "toleration", "gates-removed", "node-freed", "pod"}}
	eventWords   = words[uint8]{"event", []string{"node", "quota", "pod"}}
)

// parseEvent parses the operand of an event step, which allows only some of the triggers.
func parseEvent(word string) (Trigger, error) {
	if _, err := eventWords.parse(word); err != nil {
		return 0, err
	}
	return triggerWords.parse(word)
}

func (t Trigger) String() string { return triggerWords.name(t) }

// Plugins returns the plugins that register for t.
func (t Trigger) Plugins() Plugins {
	switch t {
	case NodeEvent:
		return FitPlugin.Set() | AffinityPlugin.Set()
	case QuotaEvent:
		return QuotaPlugin.Set()
	case LabelChange:
		return AffinityPlugin.Set() | HoldPlugin.Set()
	case TolerationChange, NodeFreed:
		return FitPlugin.Set()
	case PodEvent:
		return AffinityPlugin.Set()
	default:
		return GatesPlugin.Set()
	}
}
