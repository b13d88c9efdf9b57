package target

import v1 "k8s.io/api/core/v1"

// Worker provides Pop for a queue of keys that has none, because it calls a reconcile function. Embed the result of [NewWorker] in the adapter,
// and call [Worker.Reconcile] from the reconcile function. examples/keys/internal/controller has a whole adapter.
type Worker struct {
	lookup      func(name string) *v1.Pod
	processNext func() bool
	// reconciles carries a call of Reconcile to the Pop that is waiting for it.
	reconciles chan reconcileCall
	closed     chan struct{}
}

type reconcileCall struct {
	pod    *v1.Pod
	result chan<- *Failure
}

// NewWorker returns a Worker. processNext is the body of the queue's worker loop: it waits for one key, reconciles that key, and
// handles the result. It returns false once the queue is shut down. Do not start the queue's own workers.
func NewWorker(config Config, processNext func() bool) *Worker {
	return &Worker{lookup: config.Lookup, processNext: processNext, reconciles: make(chan reconcileCall), closed: make(chan struct{})}
}

// Reconcile waits until the suite ends the attempt for a key, and returns the failure, or nil for a success.
// name is the pod's name, with no namespace. Reconcile returns nil at once if there is no such pod, or if the Worker is stopped.
func (w *Worker) Reconcile(name string) *Failure {
	pod := w.lookup(name)
	if pod == nil {
		return nil
	}
	result := make(chan *Failure, 1)
	select {
	case w.reconciles <- reconcileCall{pod, result}:
	case <-w.closed:
		return nil
	}
	select {
	case failure := <-result:
		return failure
	case <-w.closed:
		return nil
	}
}

// Pop implements [Queue]. It processes keys until one of them has a pod.
func (w *Worker) Pop() (*Attempt, error) {
	for {
		processed := make(chan bool, 1)
		go func() { processed <- w.processNext() }()
		select {
		case running := <-processed:
			if !running {
				return nil, nil
			}
		case call := <-w.reconciles:
			end := func(failure *Failure) {
				call.result <- failure
				<-processed // The queue has handled the result only once processNext has returned.
			}
			return &Attempt{Pod: call.pod, Fail: func(f Failure) error { end(&f); return nil }, Done: func() { end(nil) }}, nil
		}
	}
}

// Stop ends every open attempt, since the suite may close a queue while attempts are open. The adapter's Close must call Stop,
// and must also shut the queue down.
func (w *Worker) Stop() { close(w.closed) }
