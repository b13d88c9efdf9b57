// Package model says what a conforming scheduling queue may do. There are three models, and each implements [Reference]:
//
//   - [Model], in this package, is for a queue of pods such as kube-scheduler's. docs/contract.md describes it in prose.
//   - Package model/keys is for a queue of keys, such as a controller's work queue. docs/keys.md describes it in prose.
//   - Package model/invariants is for any queue. It checks only what holds whatever the queue's order and delays.
//
// An adapter needs only [Traits] and [KeyTraits]. To drive a model yourself, pass each step to [Model.Apply] and its duration to
// [Model.Advance]. Then report what your queue did with [Model.Popped] and [Model.See]. [Model.Play] instead simulates a conforming
// queue. Time is measured from the construction of the queue, which happens at a whole second.
//
// The rest of this comment is about [Model]. docs/glossary.md defines the terms, and names in parentheses are kube-scheduler's.
//
// # The life of a pod
//
// The scheduler pops the best pod and tries to place it.
// If plugins reject the pod, it waits for an event that could help it, then waits for its backoff to end, and is popped again:
//
//	add ─► active ─► in flight ─► assumed ─► bound
//	         ▲        │      │
//	         │   error│      │rejection
//	         │        ▼      ▼
//	         └──── backoff ◄─ unschedulable
//
// A pod's timestamp (Timestamp) is the time at which it was added or last failed. Its backoff starts at that timestamp and doubles
// with each failure. The backoff runs in every pool, but delays the pod only in the backoff pool.
//
// # Possible states
//
// The contract often allows several outcomes, so the model keeps a set of possible states for each pod.
// A step replaces each state with the states that may follow it.
// An observation of the real queue removes the states that do not match. The queue is wrong if no state would be left.
//
// The code calls an outcome "required" if the contract asks for it, or offers it as one of several choices. An outcome is
// "tolerated" if it is not the intended one, but a correct queue can reach it and no pod is harmed. The model accepts both.
//
// # Pops
//
// A pod is poppable in active. With SchedulerPopFromBackoffQ, it is also poppable while it backs off after a rejection. A pop that
// finds a poppable pod must take the best one. A pop that has to wait must take the best of the pods that become poppable first. A
// pop that runs concurrently with other steps may take any poppable pod.
//
// # Gates
//
// A queue runs the gates only when a pod is about to become poppable, so it does not notice at once when a gate opens or closes.
// A pod that a gate refuses goes to gated, and that gate becomes its gating plugin (GatingPlugin).
//
// # Waking
//
// A pod's rejectors are the plugins that rejected it in its last attempt, and the gates that have refused it since
// (UnschedulablePlugins and PendingPlugins together). Its pending plugins (PendingPlugins) are the rejectors that returned the
// status Pending. They have nothing to do with the pool called pending.
//
// On a cluster event, or an update of the pod itself, the queue asks the hints of the rejectors that registered for that event.
// A hint that returns an error counts as Queue. The answers decide the strategy (queueingStrategy):
//
//   - queueSkip, if no hint answers Queue: the pod stays parked.
//   - queueImmediately, if a pending plugin answers Queue: the pod goes to active.
//   - queueAfterBackoff otherwise: the pod goes to backoff, or to active if its backoff has ended.
//
// An activation (Activate) sends a pod to active without asking any hint. The timeout (flushUnschedulablePodsLeftover) wakes a pod
// that has been parked for too long. If a gate then refuses the pod, its timeout starts again.
//
// A pod in flight has no rejectors yet. So the model records the events that happen during its attempt (inFlightEvents), and they
// decide the strategy if the pod is rejected.
//
// # The cluster
//
// Steps write versions of pods to a model of the API server. The watch delivers each version to the queue at once or, during a lag,
// at the next catch-up step. The model tracks both a pod's nominated node, which is only in the queue's memory, and its
// status.nominatedNodeName, which survives a restart.
//
// # Groups
//
// The queued members of a pod group wait together as one entry (QueuedPodGroupInfo), and are popped together. A composite group
// holds other groups, so groups form trees. A whole tree has one entry, with the name and priority of its root group.
package model
