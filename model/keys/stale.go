package keys

import "time"

// stale reports whether the key's pod is missing from the cache, so that a pop would discard the key.
func (k *key) stale() bool { return !k.pod.exists && !k.inFlight }

// mayDiscard adds the possibility that a pop has discarded the key, if the key is stale.
func (k *key) mayDiscard() {
	if k.stale() && k.states.some(isReady) {
		k.states.mayChange(discardedBefore(never))
	}
}

func (m *Model) mayDiscardAll() {
	for _, k := range m.keys {
		k.mayDiscard()
	}
}

// discardAll is for a pop that was still waiting at the given time. It must have discarded the stale keys that were active earlier.
func (m *Model) discardAll(at time.Duration) {
	for _, k := range m.keys {
		if k.stale() && k.states.some(isReady) {
			k.states.change(discardedBefore(at))
			k.mayDiscard()
		}
	}
}

func discardedBefore(at time.Duration) func(state) state {
	return func(s state) state {
		if s.ready && s.since.until < at {
			return s.discarded()
		}
		return s
	}
}
