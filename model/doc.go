// Package model is the reference state machine of a scheduling queue.
// docs/contract.md states in prose what it states in code.
//
// A queue holds the pods that wait for a node. The scheduler pops the best one
// and tries to place it. If that fails, the pod waits until something happens
// that could help it, then sits out a delay, and is popped again:
//
//	add ─► active ─► in flight ─► assumed ─► bound
//	         ▲          │    │
//	         │     error│    │rejection
//	         │          ▼    ▼
//	         └──── backoff ◄─ unschedulable
//
// A gate can divert a pod to gated on its way to being popped.
//
// An adapter needs only [Traits]. To drive the model yourself, give each step
// to [Model.Apply] and its time to [Model.Advance], and then tell [Model.Popped]
// and [Model.See] what your queue did. [Model.Play] does all that for a queue
// of its own. Time counts from the queue's construction, which is at a whole second.
//
// Names in parentheses below are kube-scheduler's.
//
// # Required and tolerated
//
// The model accepts; it does not predict. It keeps a set of possible states
// for each pod. A step replaces each state by those that may follow it, and an
// observation strikes out those that did not come about. A queue is wrong when
// none is left.
//
// An outcome is "required" if the contract asks for it; where the contract
// leaves a free choice, several are, and the queue picks one. An outcome is
// "tolerated" if it is only accepted as well, because a sound queue can come
// to it and no pod is harmed. The model accepts both alike.
//
// # Places
//
// A pod is "queued" while it is in one of these "pools":
//
//   - "active" (activeQ), from which pops take;
//   - "backoff" (backoffQ), where a pod waits out the delay that a failure earned it;
//   - "unschedulable" (unschedulablePods), where it waits for the cluster to change;
//   - "gated" (unschedulablePods, with a GatingPlugin), where it waits for a gate to open;
//   - "incomplete" and "pending", which are for members of groups alone.
//
// A pod is "parked" while it is unschedulable or gated. Its "stamp" (Timestamp)
// is the time at which it was added or last failed.
//
// An "attempt" lasts from a pop until the pod fails, is done or is assumed, and
// meanwhile the pod is "in flight". An attempt that fails was either "rejected"
// by some plugins or, if by none, has "erred". One that succeeds leaves the pod
// "assumed" on a node, until its binding fails or it is "bound".
//
// # Backoff
//
// A failure earns a pod a delay, which doubles with each one. The pod "owes"
// backoff until that delay has passed since its stamp, and is then "due"
// (BackoffExpiration). It owes it in any pool, but waits for it only in backoff.
//
// # Pops
//
// A pod is "poppable" in active and, with SchedulerPopFromBackoffQ, while it
// backs off from a rejection. A pop that finds one is "prompt", and takes the
// best. A pop that finds none, or runs at once with other steps, is "waiting",
// and takes whichever is ready first.
//
// # Gates
//
// A "gate" is a PreEnqueue plugin. It is "closed" for a pod that it would
// refuse now, but a queue learns that only when it "admits" the pod: when it
// runs the gates, for a pod that is about to become poppable. A pod that is
// refused is gated, and the gate that refused it takes the "blame" (GatingPlugin).
//
// # Waking
//
// A pod's "rejectors" are the plugins that rejected it in its last attempt and
// the gates blamed since (UnschedulablePlugins and PendingPlugins together).
// Its "pending plugins" (PendingPlugins) are those among them that asked it to
// wait for something under way, and so hold no backoff against it.
//
// An "event" is a change to the cluster, or one kind of change to the pod
// itself. Each plugin that registered for it gives a "hint" (QueueingHint) for
// the pod: Queue or Skip. One that fails counts as Queue. The hints of the
// pod's rejectors decide its "strategy" (queueingStrategy):
//
//   - queueSkip, if none says Queue: the pod stays parked;
//   - queueImmediately, if a pending plugin does: it is admitted to active;
//   - queueAfterBackoff otherwise: it goes to backoff if it owes any, else to active.
//
// To "wake" a pod is to act on either of the last two. An "activation"
// (Activate) sends a pod to active whatever its rejectors say, and the
// "timeout" (flushUnschedulablePodsLeftover) wakes one that has been parked for long.
// Where a gate refuses that pod, its timeout starts again.
//
// A pod in flight has no rejectors yet. So it "hears" what happens meanwhile
// (in-flight events), and that decides its strategy if it is then rejected.
// A pod that a waiting pop takes may "overhear" the event that overlaps that pop.
//
// # Nodes
//
// A "nomination" reserves a node for a pod in the queue's memory (the
// nominator). A node is "published" when it stands in the pod's
// status.nominatedNodeName, where it outlives a restart.
//
// # The cluster
//
// Steps "write" versions of pods to the API server, and the watch "delivers"
// each to the queue: at once or, while it "lags", when it catches up. A pod
// is "withdrawn" once it is no longer the scheduler's business, deleted or not.
//
// # Groups
//
// The "members" of a pod group wait together as one "entry"
// (QueuedPodGroupInfo), and are popped together. A member is "incomplete" while
// its group's object is unknown, and "pending" from when it comes or fails
// during its group's attempt until that ends. That pool has nothing to do with
// pending plugins.
//
// A "composite" group holds other groups. All that is said of a group then holds
// of the whole "tree", whose "root" gives the entry its name and its priority.
package model
