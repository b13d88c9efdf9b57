// Package apiserver is a Kubernetes API server in memory, for the targets that run a whole system.
// It opens no socket, so virtual time can pass, and it needs only client-go.
//
// The methods of [Server] are for steps and stand-in controllers, and write whatever they are given.
// The system under test uses [Server.Clientset] or [Server.Config], whose requests are checked as a real server checks them.
package apiserver

import (
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Object is any API object. An object that has been stored is never changed.
type Object interface {
	runtime.Object
	metav1.Object
}

// Clone returns a deep copy of an object.
func Clone[T Object](o T) T { return o.DeepCopyObject().(T) }

// Resource names a collection of objects.
type Resource = schema.GroupVersionResource

// Options configure a [Server].
type Options struct {
	// Catalog lists the resources that the clients from [Server.Config] can discover and use.
	Catalog Catalog
	// Stepwise keeps every write from the watches until [Server.Next] hands it out.
	// Otherwise the watches show each write at once, unless they are held.
	Stepwise bool
	// BindingClearsNomination is the feature gate ClearingNominatedNodeNameAfterBinding.
	BindingClearsNomination bool
	// OnWrite, if set, is told of each write. It must not call the server, whose lock is held.
	OnWrite func(*Write)
}

// Server holds objects and their watches. It is safe for concurrent use.
type Server struct {
	options Options

	mu      sync.Mutex
	objects map[Resource][]Object
	version int
	watches []*Watch
	// pending holds the writes that some watch has yet to show, oldest first.
	pending []*Write
	// held are the resources whose watches are held back, and pluginsHeld says that every watch of a plugin's client is.
	held        sets.Set[Resource]
	pluginsHeld bool
	// newPluginWatch says that a plugin's client has opened a watch since [Server.TakeNewPluginWatch] was last called.
	newPluginWatch bool
	// unserved is the first resource that a client asked for, and that the catalog lacks.
	unserved *Resource
}

// New returns a server with no objects.
func New(options Options) *Server {
	return &Server{options: options, objects: map[Resource][]Object{}, held: sets.New[Resource]()}
}

// Unserved returns the first resource that a client asked for although the catalog lacks it, or nil.
func (s *Server) Unserved() *Resource {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unserved
}
