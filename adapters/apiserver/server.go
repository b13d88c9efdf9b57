// Package apiserver is an in-memory Kubernetes API server for the targets that run a whole scheduler.
// It opens no socket, so it works in virtual time, and it needs only client-go.
//
// An adapter's steps and stand-in controllers call the methods of [Server], which store objects without validation.
// The system under test uses [Server.Clientset] or [Server.Config], whose requests can fail with conflicts as on a real server.
package apiserver

import (
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Object is any API object. The server does not copy the objects that [Server] methods take or return, so never modify them.
type Object interface {
	runtime.Object
	metav1.Object
}

// Clone returns a deep copy of an object.
func Clone[T Object](o T) T { return o.DeepCopyObject().(T) }

// Resource identifies an API resource, such as v1 pods.
type Resource = schema.GroupVersionResource

// Options configure a [Server].
type Options struct {
	// Catalog lists the resources that the clients from [Server.Config] can discover and use.
	Catalog Catalog
	// Scheme, if set, gives the Go types of custom resources. Without it, their objects are unstructured.
	Scheme *runtime.Scheme
	// StatusSchemas turns on server-side apply to the status of some resources, whose types must be in Scheme.
	StatusSchemas map[Resource]*StatusSchema
	// Stepwise keeps every write pending until the caller takes it with [Server.Next] and shows it to the watches.
	// Otherwise the watches see each write at once, unless [Server.Hold] holds them back.
	Stepwise bool
	// BindingClearsNomination turns on the behaviour of the feature gate ClearingNominatedNodeNameAfterBinding.
	BindingClearsNomination bool
	// BindingCopiesLabels turns on the behaviour of the feature gate PodTopologyLabelsAdmission.
	BindingCopiesLabels bool
	// Version is the release that /version reports, such as "v1.37.0".
	Version string
	// Admit, if set, stands for admission and validation. It is called for each object that a client creates or updates, and may
	// modify after. before is nil for a new object. It runs with the server's lock held, so it must not call the server.
	Admit func(before, after Object, toStatus bool) error
	// OnWrite, if set, is called for each write. It runs with the server's lock held, so it must not call the server.
	OnWrite func(*Write)
}

// Server stores API objects and serves watches of them. It is safe for concurrent use.
type Server struct {
	options Options

	mu      sync.Mutex
	objects map[Resource][]Object
	version int
	watches []*Watch
	// log lists every write, for a watch that starts from an earlier version.
	log []*Write
	// intercept is nil, or was set by [Server.Intercept].
	intercept Interceptor
	// pending lists the writes that have not been sent to all their watches, oldest first.
	pending []*Write
	// held is the set of resources passed to Hold. pluginsHeld is set by HoldPlugins.
	held        sets.Set[Resource]
	pluginsHeld bool
	// expired counts the watches that [Server.Expire] has ended, and that have not been replaced.
	expired int
	// newPluginWatch says that a plugin's client has opened a watch since [Server.TakeNewPluginWatch] was last called.
	newPluginWatch bool
	// unserved is the first resource that a client requested but that is not in the catalog.
	unserved *Resource
	// unsupported describes the first request that a real server would have served, but that this server lacks.
	unsupported string
}

// New returns a server with no objects.
func New(options Options) *Server {
	return &Server{options: options, objects: map[Resource][]Object{}, held: sets.New[Resource]()}
}

// Copy returns a server with the same options and objects, but with no watches, holds or interceptor.
func (s *Server) Copy() *Server {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := New(s.options)
	c.version = s.version
	for resource, all := range s.objects {
		c.objects[resource] = slices.Clone(all)
	}
	return c
}

// Version returns the resource version of the latest write.
func (s *Server) Version() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.version
}

// Unserved returns the first resource that a client requested but that is not in the catalog, or nil if there was none.
func (s *Server) Unserved() *Resource {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unserved
}

// Unsupported describes the first request of a type that the server lacks, such as a server-side apply, or is "" if there was none.
func (s *Server) Unsupported() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unsupported
}
