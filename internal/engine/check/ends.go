package check

// EndsTrace reports whether a breach of the rule keeps the rest of its trace from being judged.
func (r *Rule) EndsTrace() bool {
	return r.Gauge == nil && r != Expect && r != Leak && r != DataRace && r != CloseReleases
}
