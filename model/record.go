package model

// Record holds the expected content of the queue's record for a pod, apart from its place.
type Record struct {
	Generation int64
	// Attempts is the number of times that the pod has been popped.
	Attempts int
	// Root names the root of the pod's group tree, if it has one. Composite says whether that root is a composite group.
	Root      string
	Composite bool
	// MayBeFlushed says that the timeout may have woken the pod, and MustBeFlushed that it must have.
	MayBeFlushed, MustBeFlushed bool
	SecondProfile               bool
}

func (p *pod) record() Record {
	flushed := func(s state) bool { return s.flushed }
	return Record{
		Generation: p.generation, Attempts: p.pops, Root: p.root.name, Composite: p.root.composite,
		MayBeFlushed: p.states.some(flushed), MustBeFlushed: p.states.every(flushed), SecondProfile: p.secondProfile,
	}
}
