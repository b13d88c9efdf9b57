package check

import "slices"

// Result is the result of running one trace.
type Result struct {
	// Skipped says why the target could not run the trace.
	Skipped    string
	Violations []Violation
	// Idle holds the indexes of the steps that did nothing. Late holds those of "and" steps that could not join their batch.
	Idle, Late []int
	Frames     []Frame
	Tally      Tally `json:",omitzero"`
	// Digests has an element for every violation, if the run compares with a base. Violations keeps only the first of each id.
	Digests []Digest
	// EndedAt is the Step of the violation that ended the trace early, or 0. It is negative if the worker died at an unknown step.
	EndedAt int
	// BaseOnly holds the ids of the violations that the base has on this trace and the target does not have.
	BaseOnly []string
	// Abandoned is true if the target is still stuck, so this process should run no more traces.
	Abandoned bool
}

// Find returns the violation with an id, or nil.
func (r *Result) Find(id string) *Violation {
	for i := range r.Violations {
		if r.Violations[i].ID == id {
			return &r.Violations[i]
		}
	}
	return nil
}

// AllDigests returns r.Digests plus the digests of violations that the supervising process added: worker deaths and data races.
func (r *Result) AllDigests() []Digest {
	all := slices.Clip(r.Digests)
	for _, v := range r.Violations {
		if v.Step == 0 && !slices.Contains(all, v.Digest()) {
			all = append(all, v.Digest())
		}
	}
	return all
}

// Reached reports whether the trace ran at least as far as a step. Step 0 means unknown, and requires that the whole trace ran.
func (r *Result) Reached(step int) bool {
	return r.Skipped == "" && (r.EndedAt == 0 || 0 < step && step <= r.EndedAt)
}
