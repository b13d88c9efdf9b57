package interleave

import (
	"cmp"
	"slices"
	"strconv"
)

// thread is a call of the batch, or a background goroutine of the target. Unlike a goroutine id, its name is the same in every run.
type thread struct {
	name string
	// rank is the thread's position in the order of creation, from 0.
	rank int
	// held counts the target's locks that the thread holds or is about to take. points counts its yield points in each function.
	held   int
	points map[string]int
}

// threads maps goroutines to their threads.
type threads struct {
	all         []*thread
	ofGoroutine map[uint64]*thread
	name        func(goroutine uint64) string
}

func (ts *threads) find(name string) *thread {
	if i := slices.IndexFunc(ts.all, func(t *thread) bool { return t.name == name }); i >= 0 {
		return ts.all[i]
	}
	return nil
}

// add creates a thread. If the name is taken it appends a number, as in "update-2".
func (ts *threads) add(name string) *thread {
	t := &thread{name: name, rank: len(ts.all), points: map[string]int{}}
	for n := 2; ts.find(t.name) != nil; n++ {
		t.name = name + "-" + strconv.Itoa(n)
	}
	ts.all = append(ts.all, t)
	return t
}

// identify sets the thread, location and point of each new stop in the target's code.
func (ts *threads) identify(arrived []*stop) {
	if len(arrived) > 1 {
		// Goroutines arrive in a random order. Sort them, so that threads get the same names and ranks in every run.
		slices.SortFunc(arrived, func(a, b *stop) int {
			return cmp.Or(cmp.Compare(a.outermost(), b.outermost()), cmp.Compare(a.goroutine, b.goroutine))
		})
	}
	for _, s := range arrived {
		if s.outsideTarget() || s.location != nil {
			continue
		}
		s.thread, s.location = ts.of(s), &location{}
		if s.what != atStart {
			s.location = locationOf(s.site)
		}
		switch s.what {
		case atLock:
			s.thread.held++
		case atUnlock:
			s.thread.held--
		}
		if !s.notYieldPoint() {
			s.thread.points[s.location.function]++
			s.point = s.thread.points[s.location.function]
		}
	}
}

func (ts *threads) of(s *stop) *thread {
	t := cmp.Or(s.thread, ts.ofGoroutine[s.goroutine])
	if t == nil {
		name := ts.name(s.goroutine)
		if t = ts.find(name); t == nil {
			t = ts.add(cmp.Or(name, s.outermost()))
		}
	}
	ts.ofGoroutine[s.goroutine] = t
	return t
}
