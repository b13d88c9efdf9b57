package apiserver

import (
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Hold makes the watches of a resource lag: new writes stay pending until the hold ends. On a stepwise server it does not affect
// the watches of clients from [Server.PluginConfig]. It returns false if the resource was held already.
func (s *Server) Hold(resource Resource) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	wasHeld := s.held.Has(resource)
	s.held.Insert(resource)
	return !wasHeld
}

// HoldPlugins makes every watch of the clients from [Server.PluginConfig] lag. It works only on a stepwise server.
// It returns false if those watches were held already.
func (s *Server) HoldPlugins() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	wasHeld := s.pluginsHeld
	s.pluginsHeld = true
	return !wasHeld
}

// Holding reports whether a [Server.Hold] or [Server.HoldPlugins] is in effect.
func (s *Server) Holding() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pluginsHeld || len(s.held) > 0
}

// Release ends every hold. The writes that were held back stay pending until [Server.Next] or [Server.ShowHeld] takes them.
func (s *Server) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pluginsHeld = false
	s.held.Clear()
}

// ShowHeld sends the oldest pending write to its watches, ignoring any hold. It returns false if no write is pending.
func (s *Server) ShowHeld() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.pending) == 0 {
		return false
	}
	s.show(s.pending[0])
	s.pending = s.pending[1:]
	return true
}

// DropPending ends every hold and drops the pending writes, as a broken connection would. The clients must then list again.
func (s *Server) DropPending() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pluginsHeld, s.pending = false, nil
	s.held.Clear()
}

// Expire ends every hold, and drops the writes that were held back. Each watch that missed a write gets the error "410 Gone", so
// its informer lists again after a backoff. Expire returns the dropped writes. All other writes must have been delivered.
func (s *Server) Expire() (dropped []*Write) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watches = slices.DeleteFunc(s.watches, func(w *Watch) bool {
		missed := slices.ContainsFunc(s.pending, func(write *Write) bool { return w.wants(write) && !write.shownTo(w) })
		if missed && !w.events.IsStopped() {
			status := apierrors.NewResourceExpired("the watch has fallen behind").Status()
			status.TypeMeta = statusType
			w.events.Error(&status)
			s.expired++
		}
		return missed
	})
	dropped, s.pending, s.pluginsHeld = s.pending, nil, false
	s.held.Clear()
	return dropped
}

// Relisting reports whether fewer watches have been opened since [Server.Expire] than it has ended.
func (s *Server) Relisting() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.expired > 0
}
