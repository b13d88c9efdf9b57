package check

import (
	"regexp"
	"slices"
)

// Digest says of a failure as much as two builds of a target can agree on. Equal digests are failures in the same way.
type Digest struct {
	ID, Where, Message string
	Step               int
}

var address = regexp.MustCompile(`0x[0-9a-f]+`)

// Digest returns the digest of a failure. That of a crash has no step, since a process that dies cannot tell it.
func (v Violation) Digest() Digest {
	if v.Where != "" {
		return Digest{ID: v.ID, Where: v.Where, Message: address.ReplaceAllString(v.Message(), "0x")}
	}
	return Digest{ID: v.ID, Message: v.Message(), Step: v.Step}
}

// SameSpot reports whether two failures differ at most in their messages.
func (d Digest) SameSpot(other Digest) bool {
	d.Message = other.Message
	return d == other
}

// AllDigests adds to Digests those of the failures that only a supervisor sees: a death, and a data race with its places.
func (r *Result) AllDigests() []Digest {
	all := slices.Clip(r.Digests)
	for _, v := range r.Violations {
		if v.Step == 0 && !slices.Contains(all, v.Digest()) {
			all = append(all, v.Digest())
		}
	}
	return all
}

// Reached reports whether a run got as far as a step. Zero stands for a step that is not known, and so for the end.
func (r *Result) Reached(step int) bool {
	return r.Skipped == "" && (r.EndedAt == 0 || 0 < step && step <= r.EndedAt)
}

// OnBase says how a base fared on a trace that the target fails.
type OnBase uint8

const (
	// NotShared says that the base does not fail in the same way, or that the run has no base.
	NotShared OnBase = iota
	// Shared says that the base fails in the same way.
	Shared
	// Undecided says that the base cannot run the trace, or stops before the step at which the target fails.
	Undecided
)
