package plugintest

import (
	"sync"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// write is a write to the API server, or a change inside the scheduler, with what the scheduler made of it.
type write struct {
	*apiserver.Write
	// told holds the events that the scheduler sent to its queue for the write.
	told []event
	// followed says that the oracle has been told of the write.
	followed bool
}

// writes keeps one write for each of the server's.
type writes struct {
	server *apiserver.Server
	all    sync.Map
}

func (ws *writes) of(w *apiserver.Write) *write {
	known, _ := ws.all.LoadOrStore(w, &write{Write: w})
	return known.(*write)
}

// announce adds a change inside the scheduler, which no watch shows, in order with the server's writes.
func (ws *writes) announce(change apiserver.Write, told ...event) {
	ws.of(&change).told = told
	ws.server.Announce(&change)
}
