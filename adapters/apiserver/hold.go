package apiserver

// Hold holds back the system's watches of a resource. It reports false if they were held already.
func (s *Server) Hold(resource Resource) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	wasHeld := s.held.Has(resource)
	s.held.Insert(resource)
	return !wasHeld
}

// HoldPlugins holds back every watch of the plugins' own clients, on a stepwise server. It reports false if they were held already.
func (s *Server) HoldPlugins() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	wasHeld := s.pluginsHeld
	s.pluginsHeld = true
	return !wasHeld
}

// Holding reports whether any watch is held back.
func (s *Server) Holding() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pluginsHeld || len(s.held) > 0
}

// Release ends every hold. The writes that were held back stay pending.
func (s *Server) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pluginsHeld = false
	s.held.Clear()
}

// ShowHeld shows the oldest pending write although it is held back, and reports whether there was such a write.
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

// BreakWatches ends every hold and drops the pending writes, as when a connection breaks and the client must list again.
func (s *Server) BreakWatches() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pluginsHeld, s.pending = false, nil
	s.held.Clear()
}
