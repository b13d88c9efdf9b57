package observation

import (
	"slices"
	"sort"
	"strings"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Listing is every place in which a queue has a pod, including in flight, sorted by pod name.
type Listing []target.Member

// NewListing builds a listing from the pods in the pools and the names of the pods in flight.
func NewListing(members []target.Member, inFlight []string) Listing {
	l := append(make(Listing, 0, len(members)+len(inFlight)), members...)
	for _, name := range inFlight {
		l = append(l, target.Member{Name: name, Place: trace.InFlight})
	}
	slices.SortStableFunc(l, func(a, b target.Member) int { return strings.Compare(a.Name, b.Name) })
	return l
}

// Of returns the part of the listing that is about the named pod.
func (l Listing) Of(name string) Listing {
	const short = 8 // Scanning this many names for an equal one is quicker than a binary search.
	if len(l) > short {
		l = l[sort.Search(len(l), func(i int) bool { return l[i].Name >= name }):]
	} else {
		for len(l) > 0 && l[0].Name != name {
			l = l[1:]
		}
	}
	named, _ := l.cut(name)
	return named
}

// InFlight counts the listed pods that are in flight.
func (l Listing) InFlight() (n int) {
	for _, member := range l {
		if member.Place == trace.InFlight {
			n++
		}
	}
	return n
}

// Find returns where the named pod is listed, or the place Gone. If the name is both in flight and elsewhere, Find returns the
// other place, because the open attempt may belong to a deleted pod of the same name.
func (l Listing) Find(name string) target.Member { return l.Of(name).preferred() }

func (l Listing) preferred() (found target.Member) {
	for _, member := range l {
		if member.Place != trace.InFlight || found.Place == trace.Gone {
			found = member
		}
	}
	return found
}

// cut splits the listing after the leading elements that have the given name.
func (l Listing) cut(name string) (named, rest Listing) {
	n := 0
	for n < len(l) && l[n].Name == name {
		n++
	}
	return l[:n], l[n:]
}

// startsWithOnly reports whether the first element has the given name and the second does not.
func (l Listing) startsWithOnly(name string) bool {
	return l[0].Name == name && (len(l) == 1 || l[1].Name != name)
}

// Moves calls moved for each pod whose place has changed since an earlier listing.
func (l Listing) Moves(earlier Listing, moved func(from, to trace.Place)) {
	// Fast path: most pods stay where they are.
	for len(l) > 0 && len(earlier) > 0 && l[0].Place == earlier[0].Place && l.startsWithOnly(earlier[0].Name) && earlier.startsWithOnly(l[0].Name) {
		l, earlier = l[1:], earlier[1:]
	}
	l.pairs(earlier, func(_ string, before, after Listing) {
		if from, to := before.preferred().Place, after.preferred().Place; from != to {
			moved(from, to)
		}
	})
}

// Changed returns the names of the pods that are listed differently, in any field, than in an earlier listing.
func (l Listing) Changed(earlier Listing) (names []string) {
	l.pairs(earlier, func(name string, before, after Listing) {
		if !slices.Equal(before, after) {
			names = append(names, name)
		}
	})
	return names
}

// pairs calls visit for each pod name in either listing, with what each listing says about that pod.
func (l Listing) pairs(earlier Listing, visit func(name string, before, after Listing)) {
	for len(l) > 0 || len(earlier) > 0 {
		first := l
		if len(l) == 0 || len(earlier) > 0 && earlier[0].Name < l[0].Name {
			first = earlier
		}
		var before, after Listing
		before, earlier = earlier.cut(first[0].Name)
		after, l = l.cut(first[0].Name)
		visit(first[0].Name, before, after)
	}
}

// Entered counts the pods that have become active, backed off or been parked since an earlier listing.
func (l Listing) Entered(earlier Listing) (n Incoming) {
	l.Moves(earlier, n.Count)
	return n
}
