package observation

import (
	"slices"
	"sort"
	"strings"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Listing holds each place in which a pod stands, in flight too, in order of name.
type Listing []target.Member

// NewListing joins the members of the pools and the names of the pods in flight.
func NewListing(members []target.Member, inFlight []string) Listing {
	l := append(make(Listing, 0, len(members)+len(inFlight)), members...)
	for _, name := range inFlight {
		l = append(l, target.Member{Name: name, Place: trace.InFlight})
	}
	slices.SortStableFunc(l, func(a, b target.Member) int { return strings.Compare(a.Name, b.Name) })
	return l
}

// Of returns the entries of one name.
func (l Listing) Of(name string) Listing {
	entries, _ := l[sort.Search(len(l), func(i int) bool { return l[i].Name >= name }):].cut(name)
	return entries
}

// InFlight counts the entries that are in flight.
func (l Listing) InFlight() (n int) {
	for _, member := range l {
		if member.Place == trace.InFlight {
			n++
		}
	}
	return n
}

// Find returns the entry of a name, whose place is Gone if it has none. It prefers
// one that is not in flight, since an attempt may be that of a deleted pod of the same name.
func (l Listing) Find(name string) target.Member { return l.Of(name).chief() }

func (l Listing) chief() (found target.Member) {
	for _, member := range l {
		if member.Place != trace.InFlight || found.Place == trace.Gone {
			found = member
		}
	}
	return found
}

// cut splits off the entries of a name, if they come first.
func (l Listing) cut(name string) (entries, rest Listing) {
	n := 0
	for n < len(l) && l[n].Name == name {
		n++
	}
	return l[:n], l[n:]
}

// leads reports whether a name has the first entry, and no other.
func (l Listing) leads(name string) bool {
	return l[0].Name == name && (len(l) == 1 || l[1].Name != name)
}

// Moves calls moved for each pod whose place differs from that in an earlier listing.
func (l Listing) Moves(earlier Listing, moved func(from, to trace.Place)) {
	// Most pods stay where they are.
	for len(l) > 0 && len(earlier) > 0 && l[0].Place == earlier[0].Place && l.leads(earlier[0].Name) && earlier.leads(l[0].Name) {
		l, earlier = l[1:], earlier[1:]
	}
	l.pairs(earlier, func(_ string, was, is Listing) {
		if from, to := was.chief().Place, is.chief().Place; from != to {
			moved(from, to)
		}
	})
}

// Changed names the pods whose entries differ in any way from those in an earlier listing.
func (l Listing) Changed(earlier Listing) (names []string) {
	l.pairs(earlier, func(name string, was, is Listing) {
		if !slices.Equal(was, is) {
			names = append(names, name)
		}
	})
	return names
}

// pairs calls visit for each name in either listing.
func (l Listing) pairs(earlier Listing, visit func(name string, was, is Listing)) {
	for len(l) > 0 || len(earlier) > 0 {
		first := l
		if len(l) == 0 || len(earlier) > 0 && earlier[0].Name < l[0].Name {
			first = earlier
		}
		var was, is Listing
		was, earlier = earlier.cut(first[0].Name)
		is, l = l.cut(first[0].Name)
		visit(first[0].Name, was, is)
	}
}

// Entered counts the pods that have entered each kind of pool since an earlier listing.
func (l Listing) Entered(earlier Listing) (n Incoming) {
	l.Moves(earlier, n.Count)
	return n
}
