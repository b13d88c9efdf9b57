package keys

import "time"

// stale reports whether a pop that takes the key finds no pod for it.
func (k *key) stale() bool { return !k.pod.exists && !k.inFlight }

// mayDiscard accepts that a pop has come across the key, if it is stale.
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

// discardAll requires a pop that had found no pod by some time to have discarded the stale keys that were active before it.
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
