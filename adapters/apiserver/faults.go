package apiserver

import (
	"context"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Request describes a write that a client built from [Server.Config] or [Server.PluginConfig] has sent.
type Request struct {
	// Method is the HTTP method, such as "PATCH". Name is empty for a request that creates an object.
	Method                       string
	Resource                     Resource
	Namespace, Name, Subresource string
	Body                         []byte
}

// Interceptor handles a write on the goroutine that sent it. It calls apply to carry the write out, and returns the client's error.
type Interceptor func(ctx context.Context, r Request, apply func() error) error

// Intercept sets the server's interceptor. Call it before any client is used.
func (s *Server) Intercept(intercept Interceptor) { s.intercept = intercept }

// Fault is a way in which a write can go wrong.
type Fault string

// The faults. Their values are words in traces.
const (
	// Refused answers the next write with "429 Too Many Requests", and does not apply it.
	Refused Fault = "refused"
	// Lost applies the next write, and then answers it with a timeout.
	Lost Fault = "lost"
	// Held makes the next write wait for [Faults.Release], together with all later writes of the same class.
	Held Fault = "held"
)

// Faults makes writes go wrong. The caller sorts requests into classes, such as "binding". The zero value has no fault armed.
type Faults struct {
	mu    sync.Mutex
	armed map[string]Fault
	held  []heldWrite
}

type heldWrite struct {
	Request
	class   string
	release chan struct{}
}

// Arm sets a fault for the next write of a class. It returns false if that class has a fault armed already.
func (f *Faults) Arm(class string, fault Fault) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.armed == nil {
		f.armed = map[string]Fault{}
	}
	if f.armed[class] != "" {
		return false
	}
	f.armed[class] = fault
	return true
}

// Armed returns the fault that is armed for a class, or "".
func (f *Faults) Armed(class string) Fault {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.armed[class]
}

// Disarm removes every fault that is armed. The writes that are held stay held.
func (f *Faults) Disarm() {
	f.mu.Lock()
	defer f.mu.Unlock()
	clear(f.armed)
}

// Apply carries out a write, or makes it go wrong if a fault is armed for its class. It returns that fault, or "".
func (f *Faults) Apply(ctx context.Context, class string, r Request, apply func() error) (Fault, error) {
	fault, release := f.take(class, r)
	switch fault {
	case Refused:
		return fault, apierrors.NewTooManyRequestsError("the suite refuses this write")
	case Lost:
		_ = apply() // The client never learns the result.
		return fault, apierrors.NewTimeoutError("the suite has dropped the answer to this write", 0)
	case Held:
		select {
		case <-release:
		case <-ctx.Done():
			f.forget(release)
			return fault, ctx.Err()
		}
	}
	return fault, apply()
}

func (f *Faults) take(class string, r Request) (fault Fault, release chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if fault = f.armed[class]; fault == Held {
		release = make(chan struct{})
		f.held = append(f.held, heldWrite{r, class, release})
	} else {
		delete(f.armed, class)
	}
	return fault, release
}

func (f *Faults) forget(release chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.held = slices.DeleteFunc(f.held, func(w heldWrite) bool { return w.release == release })
}

// Held returns the writes that are waiting, oldest first.
func (f *Faults) Held() (requests []Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, w := range f.held {
		requests = append(requests, w.Request)
	}
	return requests
}

// Release lets the oldest held write go on, and stops holding new writes of its class. It returns false if no write is held.
func (f *Faults) Release() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.held) == 0 {
		return false
	}
	delete(f.armed, f.held[0].class)
	close(f.held[0].release)
	f.held = f.held[1:]
	return true
}
