package interleave

import (
	"cmp"
	"slices"
	"strconv"
)

// thread is a call, or a goroutine of the target's own, under a name that it has in every run.
type thread struct {
	name string
	// rank counts the threads that came before it.
	rank int
	// held counts the target's locks that it holds or is about to take, and points its stops in each function.
	held   int
	points map[string]int
}

// threads knows the thread of each goroutine.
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

// add numbers a name that is taken.
func (ts *threads) add(name string) *thread {
	t := &thread{name: name, rank: len(ts.all), points: map[string]int{}}
	for n := 2; ts.find(t.name) != nil; n++ {
		t.name = name + "-" + strconv.Itoa(n)
	}
	ts.all = append(ts.all, t)
	return t
}

// identify gives each new stop in the target's code its thread, its place and its point.
func (ts *threads) identify(arrived []*stop) {
	if len(arrived) > 1 {
		// The order in which they came is chance.
		slices.SortFunc(arrived, func(a, b *stop) int {
			return cmp.Or(cmp.Compare(a.outermost(), b.outermost()), cmp.Compare(a.goroutine, b.goroutine))
		})
	}
	for _, s := range arrived {
		if s.isForeign() || s.place != nil {
			continue
		}
		s.thread, s.place = ts.of(s), &place{}
		if s.what != atStart {
			s.place = placeOf(s.site)
		}
		switch s.what {
		case atLock:
			s.thread.held++
		case atUnlock:
			s.thread.held--
		}
		if !s.isNoChoice() {
			s.thread.points[s.place.function]++
			s.point = s.thread.points[s.place.function]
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
