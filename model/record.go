package model

// Record is what a queue keeps about a pod besides its place.
type Record struct {
	Generation int64
	// Attempts counts the pops that took the pod.
	Attempts int
	// Root names the root of the pod's tree, if it has one, and Composite says which kind of group that is.
	Root      string
	Composite bool
	// The timeout may have been what woke the pod, or must have been.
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
