package apiserver

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/watch"
)

// Write is one change to an object. Before is nil for a creation, and After is nil for a deletion.
type Write struct {
	// Resource is the zero value for a change passed to [Server.Announce].
	Resource      Resource
	Version       int
	Before, After Object

	shownToSystem, shownToPlugins bool
}

// Subject returns the object after the write or, for a deletion, the object that was deleted.
func (w *Write) Subject() Object {
	if w.After != nil {
		return w.After
	}
	return w.Before
}

// shownTo reports whether the write has been sent to the watches of the same side as watch: the plugins, or the system.
func (w *Write) shownTo(watch *Watch) bool {
	return watch.ofPlugin && w.shownToPlugins || !watch.ofPlugin && w.shownToSystem
}

// Watch is a watch that a client has opened.
type Watch struct {
	events    *watch.RaceFreeFakeWatcher
	resource  Resource
	namespace string
	since     int
	// ofPlugin says that the watch belongs to a client from [Server.PluginConfig].
	ofPlugin bool
	selects  func(Object) bool
}

func (w *Watch) wants(write *Write) bool {
	return w.resource == write.Resource && w.since < write.Version && inNamespace(write.Subject(), w.namespace)
}

// Show sends a write to the watch's client as an added, modified or deleted event, depending on which versions match the selector.
func (w *Watch) Show(write *Write) {
	was, is := write.Before != nil && w.selects(write.Before), write.After != nil && w.selects(write.After)
	switch {
	case was && is:
		w.events.Modify(write.After)
	case is:
		w.events.Add(write.After)
	case was:
		w.events.Delete(write.Before)
	}
}

// Watch opens a watch of all objects of a resource, for an informer that needs no client. version comes from [Server.List].
func (s *Server) Watch(resource Resource, version string) watch.Interface {
	return s.open(&Watch{resource: resource, selects: func(Object) bool { return true }}, version)
}

// open starts a watch that sees the writes newer than version. With no version, or "0", it first sees an add for each object.
func (s *Server) open(w *Watch, version string) watch.Interface {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.events = watch.NewRaceFreeFake()
	if w.since, _ = strconv.Atoi(version); w.since == 0 {
		w.since = s.version
		for _, o := range s.objects[w.resource] {
			if inNamespace(o, w.namespace) {
				w.Show(&Write{After: o})
			}
		}
	}
	for _, write := range s.log {
		if w.wants(write) && write.shownTo(w) {
			w.Show(write)
		}
	}
	s.expired = max(s.expired-1, 0)
	s.watches, s.newPluginWatch = append(s.watches, w), s.newPluginWatch || w.ofPlugin
	return w.events
}

// TakeNewPluginWatch reports whether a plugin's client has opened a watch since the last call.
func (s *Server) TakeNewPluginWatch() (opened bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	opened, s.newPluginWatch = s.newPluginWatch, false
	return opened
}

// publish sends a new write to its watches, or leaves it pending if the server is stepwise or the resource is held.
func (s *Server) publish(w *Write) {
	s.log = append(s.log, w)
	if s.options.OnWrite != nil {
		s.options.OnWrite(w)
	}
	if s.options.Stepwise || s.held.Has(w.Resource) {
		s.pending = append(s.pending, w)
	} else {
		s.show(w)
	}
}

func (s *Server) show(w *Write) {
	w.shownToSystem, w.shownToPlugins = true, true
	for _, open := range slices.Concat(s.watchesOf(w, true), s.watchesOf(w, false)) {
		open.Show(w)
	}
}

func (s *Server) watchesOf(write *Write, ofPlugin bool) (watches []*Watch) {
	for _, w := range s.watches {
		if w.ofPlugin == ofPlugin && w.wants(write) {
			watches = append(watches, w)
		}
	}
	return watches
}

// Announce queues a change that happened outside the server, so that [Server.Next] returns it in order with the real writes.
func (s *Server) Announce(w *Write) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.shownToPlugins = true
	s.pending = append(s.pending, w)
}

// Pending returns the writes that have not been sent to all their watches, oldest first.
func (s *Server) Pending() []*Write {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.pending)
}

// Next returns the oldest pending write that is not held back, or nil. The caller must call [Watch.Show] on each returned watch,
// in order. If only some of a write's watches are held, Next returns the write again, with those watches, after the hold ends.
func (s *Server) Next() (*Write, []*Watch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, w := range s.pending {
		var watches []*Watch
		toPlugins, toSystem := !w.shownToPlugins && !s.pluginsHeld, !w.shownToSystem && !s.held.Has(w.Resource)
		if toPlugins {
			w.shownToPlugins, watches = true, s.watchesOf(w, true)
		}
		if toSystem {
			w.shownToSystem, watches = true, append(watches, s.watchesOf(w, false)...)
		}
		if w.shownToPlugins && w.shownToSystem {
			s.pending = slices.Delete(s.pending, i, i+1)
		}
		if toPlugins || toSystem {
			return w, watches
		}
	}
	return nil, nil
}
