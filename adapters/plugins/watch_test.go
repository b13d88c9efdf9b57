package conformance

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
)

// write is one change to the cluster. Before is nil for a creation, and after for a deletion.
type write struct {
	// resource is zero for a change within the scheduler, which no watch shows.
	resource      apiResource
	version       int
	before, after object
	// told holds the events that the scheduler made of it.
	told []event
	// These say which watches have shown it.
	shownToScheduler, shownToPlugins bool
	// followed says that the oracle has been told of it.
	followed bool
}

func (w *write) subject() object {
	if w.after != nil {
		return w.after
	}
	return w.before
}

// watcher is one open watch.
type watcher struct {
	*watch.RaceFreeFakeWatcher
	resource  apiResource
	namespace string
	since     int
	// ofPlugin says that a plugin opened it with a client of its own.
	ofPlugin bool
	selects  func(object) bool
}

// watch opens a watch from a version or, given none, from now.
func (s *server) watch(resource apiResource, namespace, version string, ofPlugin bool) *watcher {
	s.mu.Lock()
	defer s.mu.Unlock()
	since, err := strconv.Atoi(version)
	if err != nil {
		since = s.version
	}
	w := &watcher{watch.NewRaceFreeFake(), resource, namespace, since, ofPlugin, func(object) bool { return true }}
	s.watches = append(s.watches, w)
	if ofPlugin {
		s.newlyWatched.Store(true)
	}
	return w
}

func (w *watcher) show(change *write) {
	was, is := change.before != nil && w.selects(change.before), change.after != nil && w.selects(change.after)
	switch {
	case was && is:
		w.Modify(change.after)
	case is:
		w.Add(change.after)
	case was:
		w.Delete(change.before)
	}
}

// lags says which watches are held back.
type lags struct {
	// resources are those of the scheduler's watches, and plugins stands for all that plugins opened.
	resources sets.Set[apiResource]
	plugins   bool
}

func (l lags) any() bool { return l.plugins || len(l.resources) > 0 }

// announce queues a change within the scheduler among the writes.
func (s *server) announce(change *write) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change.shownToPlugins = true
	s.pending = append(s.pending, change)
}

func (s *server) undelivered() []*write {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.pending)
}

// next takes the oldest write that is due, and the watches that are to show it, those of plugins first.
func (s *server) next(held lags) (due *write, watches []*watcher) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, w := range s.pending {
		toPlugins, toScheduler := !w.shownToPlugins && !held.plugins, !w.shownToScheduler && !held.resources.Has(w.resource)
		if toPlugins {
			w.shownToPlugins, watches = true, s.watchesOf(w, true)
		}
		if toScheduler {
			w.shownToScheduler, watches = true, append(watches, s.watchesOf(w, false)...)
		}
		if w.shownToPlugins && w.shownToScheduler {
			s.pending = slices.Delete(s.pending, i, i+1)
		}
		if toPlugins || toScheduler {
			return w, watches
		}
	}
	return nil, nil
}

func (s *server) watchesOf(change *write, ofPlugin bool) (watches []*watcher) {
	for _, w := range s.watches {
		if w.resource == change.resource && w.ofPlugin == ofPlugin && w.since < change.version && inNamespace(change.subject(), w.namespace) {
			watches = append(watches, w)
		}
	}
	return watches
}
