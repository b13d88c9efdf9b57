package trace

// Place is where a pod is.
type Place uint8

// The places. Those from Active to Pending are the pools.
const (
	// Gone is the place of a pod that the queue does not know.
	Gone Place = iota
	Active
	Backoff
	Unschedulable
	Gated
	// Incomplete holds the members of a group whose object is unknown.
	Incomplete
	// Pending holds the members that came while their group's attempt was open.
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

// Parked reports whether a pod in p waits for something to wake it.
func (p Place) Parked() bool { return p == Unschedulable || p == Gated }

// OnNode reports whether a pod in p has been given a node.
func (p Place) OnNode() bool { return p == Assumed || p == Bound }
