package trace

// Place is where a pod is.
type Place uint8

// The places. Active to Pending are the pools. docs/glossary.md maps them to kube-scheduler's terms.
const (
	// Gone is the place of a pod that the queue does not know.
	Gone Place = iota
	Active
	Backoff
	Unschedulable
	Gated
	// Incomplete holds the members of a group whose PodGroup object does not exist.
	Incomplete
	// Pending holds the members that were added or failed during their group's attempt, until that attempt ends.
	Pending
	InFlight
	Assumed
	Bound
)

var placeWords = words[Place]{"place", []string{
	"gone", "active", "backoff", "unschedulable", "gated", "incomplete", "pending", "in-flight", "assumed", "bound",
}}

func (p Place) String() string { return placeWords.name(p) }

// Queued reports whether p is a pool.
func (p Place) Queued() bool { return Active <= p && p <= Pending }

// Parked reports whether p is Unschedulable or Gated, where a pod waits for an event.
func (p Place) Parked() bool { return p == Unschedulable || p == Gated }

// OnNode reports whether p is Assumed or Bound.
func (p Place) OnNode() bool { return p == Assumed || p == Bound }
